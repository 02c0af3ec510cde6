/* The stable sorts on a GPU that is small, failing or wrong. */
#include <stdlib.h>
#include <string.h>

#include "runtime/fake_gpu/fixture.h"
#include "sort/stable/trial.h"

/* MANY is enough for `auto` to prefer a GPU to one thread of portable code. */
enum { FEW = 5003, MANY = 300007 };

static const trial FORMS[] = {{.count = FEW, .type = CLEAT_F32, .value_bytes = 4},
                              {.count = FEW, .type = CLEAT_I32, .value_bytes = 6},
                              {.count = FEW, .type = CLEAT_U32, .value_bytes = 8, .is_argsort = true}};

static cleat_engine *open_awake(const char *selector) {
    cleat_engine *engine;
    cl_command_queue queue;
    assert_ok(cleat_engine_open(selector, &engine));
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, 1));
    assert_ok(cleat_engine_queue(engine, &queue));
    return engine;
}

static void expect_sort_on(cleat_engine *engine, trial *run, const char *place, const char *reason) {
    assert_ok(trial_sort_accessors(run, engine));
    assert_trial_sorted(run);
    assert_string_equal(cleat_last_engine(), place);
    if (!strstr(cleat_last_reason(), reason))
        fail_msg("expected \"%s\" in \"%s\"", reason, cleat_last_reason());
}

TEST(whichever_command_fails_the_pairs_are_as_they_were) {
    cleat_engine *engine = open_awake("gpu");
    for (size_t form = 0; form < COUNT_OF(FORMS); form++) {
        trial run = trial_open(FORMS[form]);
        expect_sort_on(engine, &run, FAKE_GPU_NAME, "asked for");
        fake_gpu_reset();
        expect_sort_on(engine, &run, FAKE_GPU_NAME, "asked for");
        unsigned calls = fake_gpu_calls(FAKE_COMMANDS);
        for (fake_manner manner = FAKE_REFUSE; manner <= FAKE_LOSE; manner++) {
            for (unsigned nth = 1; nth <= calls; nth++) {
                fake_gpu_fail(FAKE_COMMANDS, nth, manner, CL_DEVICE_NOT_AVAILABLE);
                assert_fails(nth % 2 ? trial_sort(&run, engine) : trial_sort_accessors(&run, engine),
                             CLEAT_ERROR_DRIVER, "could not");
                assert_trial_unchanged(&run);
            }
            fake_gpu_heal();
            expect_sort_on(engine, &run, FAKE_GPU_NAME, "asked for");
        }
        trial_close(&run);
    }
    cleat_engine_close(engine);
}

TEST(any_allocation_or_creation_may_fail) {
    trial run = trial_open(FORMS[1]);
    for (unsigned nth = 1, has_struck = true; has_struck; nth++) {
        cleat_engine *engine = open_awake("gpu");
        fake_gpu_fail(FAKE_CREATE | FAKE_ALLOCATE | FAKE_MAP, nth, FAKE_REFUSE, CL_OUT_OF_HOST_MEMORY);
        cleat_status status = trial_sort(&run, engine);
        has_struck = fake_gpu_heal();
        if (status == CLEAT_OK) {
            assert_trial_sorted(&run);
        } else {
            assert_true(has_struck && status == CLEAT_ERROR_MEMORY);
            assert_trial_unchanged(&run);
        }
        cleat_engine_close(engine);
    }
    trial_close(&run);
}

TEST(auto_turns_to_the_host_when_the_gpu_is_lost_or_wrong) {
    trial run = trial_open((trial){.count = MANY, .type = CLEAT_F32, .value_bytes = 4});
    cleat_engine *engine = open_awake("auto");
    expect_sort_on(engine, &run, FAKE_GPU_NAME, "faster");
    fake_gpu_reset();
    expect_sort_on(engine, &run, FAKE_GPU_NAME, "faster");
    /* By the last read, the keys have been overwritten. */
    fake_gpu_fail(FAKE_READ, fake_gpu_calls(FAKE_READ), FAKE_LOSE, CL_OUT_OF_RESOURCES);
    expect_sort_on(engine, &run, "host", "CL_OUT_OF_RESOURCES");
    fake_gpu_heal();
    cleat_engine_close(engine);

    engine = open_awake("auto");
    fake_gpu_fail(FAKE_KERNEL, 1, FAKE_SKIP, CL_INVALID_OPERATION);
    expect_sort_on(engine, &run, "host", "self-test");
    fake_gpu_heal();
    cleat_engine_close(engine);
    trial_close(&run);
}

TEST(a_gpu_with_16_kib_of_local_memory_sorts_the_widest_pairs) {
    fake_gpu_pose.local_bytes = 16 * KIB;
    cleat_engine *engine = open_awake("gpu");
    assert_sorts_stably(engine, (trial){.count = FEW, .type = CLEAT_F64, .value_bytes = 8});
    cleat_engine_close(engine);
}

int main(void) {
    setenv("CLEAT_ISA", "portable", 1);
    require_fake_gpu();
    const struct CMUnitTest tests[] = {
        gpu_test(whichever_command_fails_the_pairs_are_as_they_were),
        gpu_test(any_allocation_or_creation_may_fail),
        gpu_test(auto_turns_to_the_host_when_the_gpu_is_lost_or_wrong),
        gpu_test(a_gpu_with_16_kib_of_local_memory_sorts_the_widest_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
