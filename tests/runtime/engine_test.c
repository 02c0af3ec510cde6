#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/threads.h"
#include "runtime/driver.h"
#include "runtime/fake_gpu/fixture.h"
#include "runtime/pool.h"

static const uint64_t MS = 1000000;

static size_t limit_of(cleat_engine *engine, cleat_limit limit) {
    size_t value = 0;
    assert_ok(cleat_engine_get_limit(engine, limit, &value));
    return value;
}

static void expect_engine(const char *selector, const char *name) {
    cleat_engine *engine;
    assert_ok(cleat_engine_open(selector, &engine));
    assert_string_equal(cleat_engine_name(engine), name);
    cleat_engine_close(engine);
}

TEST(selectors_and_the_variable_name_an_engine) {
    expect_engine(NULL, "auto");
    expect_engine("AUTO", "auto");
    expect_engine("cpu", "host");
    expect_engine("0", "host");
    assert_int_equal(fake_gpu_calls(FAKE_ANY), 0);
    expect_engine("1", FAKE_GPU_NAME);
    setenv("CLEAT_DEVICE", "fake", 1);
    expect_engine(NULL, FAKE_GPU_NAME);
    expect_engine("host", "host");
    setenv("CLEAT_DEVICE", "abacus", 1);
    cleat_engine *engine;
    assert_fails(cleat_engine_open(NULL, &engine), CLEAT_ERROR_NO_DEVICE, "CLEAT_DEVICE: no device fits \"abacus\"");
    assert_null(engine);
    setenv("CLEAT_DEVICE", "", 1);
    expect_engine(NULL, "auto");
}

TEST(bad_arguments_are_named) {
    cleat_engine *engine;
    cl_command_queue queue;
    assert_fails(cleat_engine_open("host", NULL), CLEAT_ERROR_ARGUMENT, "engine is NULL");
    assert_fails(cleat_engine_wrap(NULL, &engine), CLEAT_ERROR_ARGUMENT, "queue is NULL");
    assert_ok(cleat_engine_open("host", &engine));
    assert_fails(cleat_engine_queue(engine, NULL), CLEAT_ERROR_ARGUMENT, "queue is NULL");
    assert_fails(cleat_engine_queue(engine, &queue), CLEAT_ERROR_UNSUPPORTED, "host engine");
    assert_fails(cleat_engine_set_limit(engine, (cleat_limit)3, 1), CLEAT_ERROR_ARGUMENT, "3 is not a cleat_limit");
    assert_fails(cleat_engine_get_limit(engine, CLEAT_LIMIT_THREADS, NULL), CLEAT_ERROR_ARGUMENT, "value is NULL");
    cleat_engine_close(engine);
    cleat_engine_close(NULL);
}

TEST(the_thread_limit_comes_from_the_call_the_variable_or_the_machine) {
    cleat_engine *engine;
    static const char *const BAD[] = {"0", "-1", "two", "2x", "1.5", " 2"};
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        setenv("CLEAT_THREADS", BAD[i], 1);
        assert_fails(cleat_engine_open("host", &engine), CLEAT_ERROR_ARGUMENT, "CLEAT_THREADS is");
    }
    setenv("CLEAT_THREADS", "7", 1);
    assert_ok(cleat_engine_open("host", &engine));
    unsetenv("CLEAT_THREADS");
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, SIZE_MAX));
    assert_int_equal(cleat_engine_threads(engine), CLEAT_MAX_THREADS);
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, 0));
    assert_int_equal(limit_of(engine, CLEAT_LIMIT_THREADS), 7);
    cleat_engine_close(engine);
    assert_int_equal(limit_of(NULL, CLEAT_LIMIT_THREADS), cleat_cpu_count());
}

TEST(limits_set_while_auto_sleeps_reach_its_pools) {
    cleat_engine *engine;
    cleat_device *device;
    assert_ok(cleat_engine_open("auto", &engine));
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, 12345));
    assert_int_equal(fake_gpu_calls(FAKE_ANY), 0);
    assert_ok(cleat_engine_device(engine, &device));
    assert_int_equal(cleat_pool_limit(device->memory), 12345);
    assert_int_equal(cleat_pool_limit(device->pinned), 1024 * MIB);
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, 0));
    assert_true(cleat_pool_limit(device->memory) == SIZE_MAX);
    assert_string_equal(cleat_engine_name(engine), "auto");
    cleat_engine_close(engine);
}

TEST(auto_wakes_once_forgone_savings_would_have_paid) {
    cleat_engine *engine;
    cleat_device *device;
    assert_ok(cleat_engine_open("auto", &engine));
    for (int job = 0; job < 3; job++)
        assert_false(cleat_engine_worth_waking(engine, 100 * MS));
    assert_true(cleat_engine_worth_waking(engine, 100 * MS));

    fake_gpu_fail(FAKE_CREATE, 1, FAKE_REFUSE, CL_OUT_OF_RESOURCES);
    assert_fails(cleat_engine_device(engine, &device), CLEAT_ERROR_DRIVER, "create a context");
    assert_false(cleat_engine_worth_waking(engine, 100 * MS));
    assert_true(cleat_engine_worth_waking(engine, UINT64_MAX));
    assert_ok(cleat_engine_device(engine, &device));
    assert_true(cleat_engine_worth_waking(engine, 1));
    cleat_engine_close(engine);
}

TEST(opening_survives_a_fault_at_any_call) {
    cleat_engine *engine;
    unsigned nth = 0;
    do
        fake_gpu_fail(FAKE_ANY, ++nth, FAKE_REFUSE, CL_OUT_OF_HOST_MEMORY);
    while (cleat_engine_open("gpu", &engine) == CLEAT_ERROR_MEMORY && !engine);
    assert_true(nth > 3 && !fake_gpu_heal());
    cleat_engine_close(engine);
}

TEST(a_device_has_the_traits_that_it_reports) {
    fake_gpu_pose.max_group_items = 64;
    cleat_engine *engine;
    const cleat_traits *traits = &open_gpu(&engine)->traits;
    assert_int_equal(traits->type, CL_DEVICE_TYPE_GPU);
    assert_int_equal(traits->max_group_items, 64);
    assert_int_equal(traits->local_bytes, fake_gpu_pose.local_bytes);
    assert_int_equal(traits->max_allocation_bytes, fake_gpu_pose.max_allocation_bytes);
    assert_false(traits->shares_host_memory);
    cleat_engine_close(engine);
}

TEST(close_does_not_wait_for_the_callers_queue) {
    cleat_engine *owner, *engine;
    cleat_device *callers = open_gpu(&owner), *device;
    assert_ok(cleat_engine_wrap(callers->queue, &engine));
    assert_ok(cleat_engine_device(engine, &device));
    assert_true(device->queue == callers->queue && device->context == callers->context && device->queue_in_order);

    cl_event gate = new_user_event(device), done;
    cleat_block *memory, *pinned;
    int result = 0;
    assert_ok(cleat_pool_take(device->memory, MIB, device->queue, &memory));
    assert_ok(cleat_pool_take(device->pinned, MIB, device->queue, &pinned));
    *(int *)pinned->host = 42;
    CL->clEnqueueWriteBuffer(device->queue, memory->buffer, CL_FALSE, 0, MIB, pinned->host, 1, &gate, NULL);
    CL->clEnqueueReadBuffer(device->queue, memory->buffer, CL_FALSE, 0, sizeof result, &result, 0, NULL, &done);
    cleat_pool_give(device->memory, memory, done);
    cleat_pool_give(device->pinned, pinned, done);
    cleat_engine_close(engine);

    CL->clSetUserEventStatus(gate, CL_COMPLETE);
    assert_int_equal(CL->clFinish(callers->queue), CL_SUCCESS);
    assert_int_equal(result, 42);
    CL->clReleaseEvent(gate);
    CL->clReleaseEvent(done);
    cleat_engine_close(owner);
}

static int attempts, live_modules;

static cleat_status create_second_time(cleat_device *device, void **state) {
    *state = device;
    live_modules += attempts > 0;
    return attempts++ ? CLEAT_OK : cleat_fail(CLEAT_ERROR_BUILD, "not yet");
}

static void destroy_module(void *state) {
    live_modules -= state != NULL;
}

static const cleat_module MODULE = {create_second_time, destroy_module};

static void use_module(void *engine, size_t index) {
    (void)index;
    cleat_device *device;
    void *state;
    if (cleat_engine_device(engine, &device) == CLEAT_OK)
        (void)cleat_device_module(device, &MODULE, &state);
}

TEST(racing_threads_get_one_device_and_one_module) {
    cleat_engine *engine;
    assert_ok(cleat_engine_open("auto", &engine));
    cleat_parallel_for(8, 1000, use_module, engine);
    assert_int_equal(attempts, 2);
    assert_int_equal(live_modules, 1);
    cleat_engine_close(engine);
    assert_int_equal(live_modules, 0);
}

TEST(the_choice_outlives_its_engine) {
    cleat_engine *engine;
    char reason[1000] = "it is large";
    cleat_record_choice(open_gpu(&engine), reason);
    cleat_engine_close(engine);
    memset(reason, 'x', sizeof reason - 1);
    assert_string_equal(cleat_last_engine(), FAKE_GPU_NAME);
    assert_string_equal(cleat_last_reason(), "it is large");
    cleat_record_choice(NULL, reason);
    assert_string_equal(cleat_last_engine(), "host");
    assert_in_range(strspn(cleat_last_reason(), "x"), 200, sizeof reason);
}

static bool only_the_host_works(cleat_engine *inherited) {
    cleat_engine *engine;
    cl_command_queue queue;
    bool refused = cleat_engine_queue(inherited, &queue) == CLEAT_ERROR_NO_DEVICE &&
                   strstr(cleat_last_error(), "fork") && cleat_engine_open("gpu", &engine) == CLEAT_ERROR_NO_DEVICE &&
                   !cleat_engine_worth_waking(inherited, UINT64_MAX) &&
                   cleat_engine_set_limit(inherited, CLEAT_LIMIT_DEVICE_BYTES, 1) == CLEAT_OK;
    long references = fake_gpu_references();
    cleat_engine_close(inherited);
    return refused && fake_gpu_references() == references && cleat_engine_open("host", &engine) == CLEAT_OK;
}

TEST(the_child_of_a_fork_leaves_the_driver_alone) {
    cleat_engine *engine;
    cl_command_queue queue;
    assert_ok(cleat_engine_open("auto", &engine));
    assert_ok(cleat_engine_queue(engine, &queue));
    pid_t child = fork();
    if (child == 0)
        _exit(!only_the_host_works(engine));
    int outcome = -1;
    waitpid(child, &outcome, 0);
    assert_int_equal(outcome, 0);
    assert_ok(cleat_engine_queue(engine, &queue));
    cleat_engine_close(engine);
}

int main(void) {
    require_fake_gpu();
    const struct CMUnitTest tests[] = {
        gpu_test(selectors_and_the_variable_name_an_engine),
        gpu_test(bad_arguments_are_named),
        gpu_test(the_thread_limit_comes_from_the_call_the_variable_or_the_machine),
        gpu_test(limits_set_while_auto_sleeps_reach_its_pools),
        gpu_test(auto_wakes_once_forgone_savings_would_have_paid),
        gpu_test(opening_survives_a_fault_at_any_call),
        gpu_test(a_device_has_the_traits_that_it_reports),
        gpu_test(close_does_not_wait_for_the_callers_queue),
        gpu_test(racing_threads_get_one_device_and_one_module),
        gpu_test(the_choice_outlives_its_engine),
        gpu_test(the_child_of_a_fork_leaves_the_driver_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
