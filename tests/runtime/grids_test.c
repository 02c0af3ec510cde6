/* One kernel in flight in two grids at once. PoCL 3 to 5 aborts if the later is its widest yet. */
#include <sched.h>
#include <stdlib.h>

#include "runtime/driver.h"
#include "runtime/engine.h"
#include "runtime/kernel_set.h"
#include "support/sorting.h"
#include "support/test.h"

static const char SOURCE[] = "kernel void count(global uint *total, uint turns) {"
                             "    for (uint i = 0; i < turns; i++) atomic_inc(total);"
                             "}";

static cleat_engine *engine;

typedef struct job {
    cleat_chain chain;
    cl_mem total;
    cl_uint expected;
} job;

/* On a queue of its own. Returns once it runs. */
static void start(job *made, cl_uint groups, cl_uint turns) {
    static const char *const NAMES[] = {"count", NULL};
    cleat_kernel_recipe recipe = {SOURCE, "", NAMES, .buffer_count = 1, .call_bytes = sizeof turns, .items = 1};
    cleat_device *device;
    cleat_kernel_set *set;
    *made = (job){.expected = groups * turns};
    assert_ok(cleat_engine_device(engine, &device));
    assert_ok(cleat_kernel_set_shared(device, &recipe, &set));
    assert_ok(cleat_buffer_create(engine, NULL, sizeof(cl_uint), &made->total));
    assert_ok(cleat_device_new_queue(device, &made->chain.queue));
    cleat_chain_launch(&made->chain, set, 0, groups, &made->total, &turns);
    assert_int_equal(CL->clFlush(made->chain.queue), CL_SUCCESS);
    for (cl_int status = CL_QUEUED; status > CL_RUNNING; sched_yield())
        assert_int_equal(
            CL->clGetEventInfo(made->chain.last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL), 0);
}

static void finish(job *started) {
    cl_uint total;
    assert_int_equal(cleat_chain_settle(&started->chain), CL_SUCCESS);
    assert_ok(cleat_buffer_read(engine, started->total, 0, &total, sizeof total));
    assert_int_equal(total, started->expected);
    cleat_buffer_release(started->total);
    CL->clReleaseCommandQueue(started->chain.queue);
}

TEST(a_wider_launch_overtakes_narrow_ones) {
    enum { NARROW = 3, TURNS = 1 << 24 };
    job jobs[NARROW + 1];
    for (size_t i = 0; i < NARROW; i++)
        start(&jobs[i], 1, TURNS);
    start(&jobs[NARROW], 5, 1);
    for (size_t i = 0; i <= NARROW; i++)
        finish(&jobs[i]);
}

int main(void) {
    setenv("POCL_MAX_PTHREAD_COUNT", "4", true);
    engine = open_device_or_skip();
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_wider_launch_overtakes_narrow_ones)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(engine);
    return failures;
}
