/* Every operation, with each of its driver calls, allocations and thread starts failed in turn.
 * Usage: test_sweep_faults [long] [PATTERN of operations] */
#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "operation.h"
#include "scarcity.h"
#include "support/folder.h"

enum { THREADS = 4 };

#ifdef __SANITIZE_ADDRESS__
enum { DRIVER_STRIDE = 3 };
#else
enum { DRIVER_STRIDE = 1 };
#endif

static inputs small, several_blocks, large;
static bool is_long;
static const char *only;
static void *folder;

typedef struct place {
    const char *name, *selector;
    engine_use use; /* the operations that are tried here */
    const inputs *in;
    size_t threads, device_bytes;
    bool shares_memory, has_cache;
} place;

typedef struct fault {
    const char *name;
    unsigned calls; /* of the driver; 0 for allocations */
    fake_manner manner;
} fault;

static const place HOST = {"the host", "host", HOST_ONLY, &several_blocks, .threads = 1};
static const place HOST_THREADS = {"the host's threads", "host", HOST_ONLY, &large, .threads = THREADS};
static const place GPU = {"a GPU", "gpu", DEVICE_ONLY, &small, .threads = 1};
static const place GPU_THREADS = {"a GPU with threads", "gpu", DEVICE_ONLY, &large, .threads = THREADS};
static const place SHARING = {"a GPU in the host's memory", "gpu", DEVICE_ONLY, &small, .shares_memory = true};
static const place CAPPED = {"a GPU with a cap", "gpu", ANYWHERE, &several_blocks, .device_bytes = 3 * MIB / 4};
static const place CACHING = {"a GPU with a program cache", "gpu", DEVICE_ONLY, &small, .has_cache = true};

static const fault ONE_ALLOCATION = {"one failure of allocation", 0, FAKE_REFUSE};
static const fault NO_MEMORY = {"no memory from allocation", 0, FAKE_LOSE};
static const fault REFUSAL = {"a refusal of call", FAKE_ALL, FAKE_REFUSE};
static const fault QUIET = {"a quiet failure of command", FAKE_COMMANDS, FAKE_QUIETLY};
static const fault LOSS = {"the loss of the device at call", FAKE_ANY | FAKE_BUILD | FAKE_WAIT, FAKE_LOSE};

static cleat_engine *open_place(const place *where) {
    fake_gpu_pose.max_group_items = 64;
    fake_gpu_pose.local_bytes = 16 * KIB;
    fake_gpu_pose.shares_host_memory = where->shares_memory;
    if (where->has_cache)
        assert_true(enter_new_folder(&folder) == 0 && setenv("CLEAT_CACHE_DIR", "cache", 1) == 0);
    cleat_engine *engine;
    assert_ok(cleat_engine_open(where->selector, &engine));
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, where->threads));
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, where->device_bytes));
    if (where->use != HOST_ONLY)
        assert_ok(cleat_engine_queue(engine, &(cl_command_queue){NULL}));
    return engine;
}

/* The driver releases some events from callbacks, which may come after their commands have ended. */
static bool references_return_to(long count) {
    for (uint64_t end_ns = cleat_now_ns() + 5000000000; fake_gpu_references() != count && cleat_now_ns() < end_ns;)
        usleep(100);
    return fake_gpu_references() == count;
}

static void expect_clear_error(const fault *kind, cleat_status status) {
    const char *code = cleat_opencl_error_name(cleat_last_driver_error());
    if (kind->calls) {
        expect(status == CLEAT_ERROR_DRIVER || status == CLEAT_ERROR_MEMORY || status == CLEAT_ERROR_BUILD);
        expect(cleat_last_driver_error() < 0 && code && strstr(cleat_last_error(), code));
    } else {
        expect(status == CLEAT_ERROR_MEMORY && strcasestr(cleat_last_error(), "memory"));
    }
}

/* On a new engine, so that its set-up fails too. Returns whether there was an `nth` call to strike. */
static bool survives(const operation *tried, const place *where, const fault *kind, unsigned nth, unsigned code) {
    (void)snprintf(circumstances, sizeof circumstances, "%s on %s, with %s %u", tried->name, where->name, kind->name,
                   nth);
    long references = fake_gpu_references();
    size_t bytes = watched_bytes();
    cleat_engine *engine = open_place(where);
    if (kind->calls)
        fake_gpu_fail(kind->calls, nth, kind->manner, (cl_int)code);
    else
        fail_allocation(nth, kind->manner == FAKE_LOSE);
    shield();

    cleat_status status = tried->run(engine, where->in);
    bool has_struck = fake_gpu_victim() || restore_memory();
    if (status != CLEAT_OK) {
        expect(has_struck);
        expect_clear_error(kind, status);
    }
    if (fake_gpu_victim())
        (void)snprintf(strchr(circumstances, 0), 64, ", after %s", fake_gpu_victim());
    fake_gpu_heal();
    shield();
    if (has_struck)
        expect(tried->run(engine, where->in) == CLEAT_OK);
    cleat_engine_close(engine);
    if (where->has_cache)
        assert_true(leave_folder(&folder) == 0 && setenv("CLEAT_CACHE_DIR", "/dev/null/none", 1) == 0);
    cleat_set_error(0, "none"); /* a long message is on the heap */
    expect(references_return_to(references));
    expect(watched_bytes() == bytes);
    return has_struck;
}

static bool belongs(const operation *each, const place *where) {
    if (where->has_cache && strcmp(each->name, "build_a_program") != 0)
        return false;
    return (each->use & where->use) == where->use && (!only || fnmatch(only, each->name, FNM_EXTMATCH) == 0);
}

/* Fails every `stride`th call. Neighbours in the table, which share most of their calls, start at different ones. */
static void sweep(const place *where, const fault *kind, unsigned stride) {
    unsigned faults = 0, row = 0;
    if (where == &GPU && kind->calls)
        stride *= DRIVER_STRIDE;
    clock_t start = clock();
    for_each_operation(each) {
        if (!belongs(each, where))
            continue;
        for (unsigned nth = 1 + row++ % stride; survives(each, where, kind, nth, 1 + faults % 12); nth += stride)
            faults++;
    }
    print_message("on %s, %s N: %u faults in %.1f s\n", where->name, kind->name, faults,
                  (double)(clock() - start) / CLOCKS_PER_SEC);
    assert_true(faults > 0 || only);
}

/* Cleat keeps the threads that it has started, so this runs first, and allows one more in each round. */
TEST(any_thread_may_fail_to_start) {
    assert_ok(cleat_engine_set_limit(NULL, CLEAT_LIMIT_THREADS, THREADS));
    cleat_device_problem_at(0); /* what it finds lives as long as the process */
    for (int round = 0; round < THREADS - 1; round++) {
        allow_threads(round > 0);
        const place *where = is_long ? &GPU_THREADS : &HOST_THREADS;
        for_each_operation(each) {
            if (belongs(each, where))
                survives(each, where, &ONE_ALLOCATION, 0, 0);
        }
        assert_true(allow_threads(INT32_MAX) > 0 || only);
    }
}

TEST(what_is_left_open_shows) {
    long references = fake_gpu_references();
    size_t bytes = watched_bytes();
    cleat_status status;
    cleat_engine *engine;
    assert_true(TRY(cleat_engine_open("gpu", &engine)));
    assert_true(fake_gpu_references() > references && watched_bytes() > bytes);
    cleat_engine_close(engine);
}

TEST(any_allocation_may_fail) {
    sweep(&HOST, &ONE_ALLOCATION, 1);
    sweep(&HOST, &NO_MEMORY, 1);
    sweep(&GPU, &ONE_ALLOCATION, 1);
    sweep(&GPU, &NO_MEMORY, 1);
}

TEST(any_call_of_the_driver_may_be_refused) {
    sweep(&GPU, &REFUSAL, 1);
}

TEST(any_command_may_fail_through_its_event_alone) {
    sweep(&GPU, &QUIET, 1);
}

TEST(the_device_may_be_lost_at_any_call) {
    sweep(&GPU, &LOSS, 1);
}

TEST(the_program_cache_outlasts_any_fault) {
    sweep(&CACHING, &ONE_ALLOCATION, 1);
    sweep(&CACHING, &REFUSAL, 1);
}

TEST(any_allocation_may_fail_among_threads) {
    sweep(&HOST_THREADS, &ONE_ALLOCATION, 1);
}

TEST(a_gpu_in_the_hosts_memory_may_fail) {
    sweep(&SHARING, &REFUSAL, 1);
    sweep(&SHARING, &QUIET, 1);
}

TEST(work_in_pieces_may_fail_part_way) {
    sweep(&CAPPED, &ONE_ALLOCATION, 3);
    sweep(&CAPPED, &LOSS, 29);
}

TEST(every_function_in_the_headers_is_in_an_operation) {
    if (only)
        skip();
    glob_t headers;
    assert_int_equal(glob(HEADERS "/*.h", 0, NULL, &headers), 0);
    size_t count = 0;
    for (size_t i = 0; i < headers.gl_pathc; i++) {
        FILE *file = fopen(headers.gl_pathv[i], "r");
        for (char line[256]; fgets(line, sizeof line, file);) {
            if (strncmp(line, "CLEAT_API ", strlen("CLEAT_API ")) != 0)
                continue;
            char *name = strchr(line, '(');
            for (*name = '\0'; !strchr(" *", name[-1]);)
                name--;
            if (!was_exposed(name))
                fail_msg("no operation in tests/sweeps calls %s", name);
            count++;
        }
        (void)fclose(file);
    }
    globfree(&headers);
    assert_true(count > 100);
}

int main(int count, char **words) {
    is_long = count > 1 && strcmp(words[1], "long") == 0;
    only = count > 1 + is_long ? words[1 + is_long] : NULL;
    require_fake_gpu();
    fake_gpu_keep_programs();
    make_inputs(&small, 1501, 4000);
    make_inputs(&several_blocks, is_long ? 120011 : 3001, 140000);
    make_inputs(&large, 600011, 3 * MIB / 2);
    const struct CMUnitTest quick[] = {
        cmocka_unit_test(any_thread_may_fail_to_start),
        cmocka_unit_test(what_is_left_open_shows),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(every_function_in_the_headers_is_in_an_operation),
        cmocka_unit_test(any_call_of_the_driver_may_be_refused),
        cmocka_unit_test(any_command_may_fail_through_its_event_alone),
        cmocka_unit_test(the_device_may_be_lost_at_any_call),
    };
    const struct CMUnitTest slow[] = {
        cmocka_unit_test(any_thread_may_fail_to_start),          cmocka_unit_test(the_program_cache_outlasts_any_fault),
        cmocka_unit_test(any_allocation_may_fail_among_threads), cmocka_unit_test(a_gpu_in_the_hosts_memory_may_fail),
        cmocka_unit_test(work_in_pieces_may_fail_part_way),
    };
    int failures = is_long ? cmocka_run_group_tests(slow, NULL, NULL) : cmocka_run_group_tests(quick, NULL, NULL);
    free_inputs(&small);
    free_inputs(&several_blocks);
    free_inputs(&large);
    return failures;
}
