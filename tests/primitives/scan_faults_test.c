/* Scans and reductions on a GPU that is small, full or failing. */
#include <stdlib.h>

#include "primitives/scan_reference.h"
#include "runtime/event.h"
#include "runtime/fake_gpu/fixture.h"

enum { COUNT = 20001 };

static const scan_case SUMS = {.count = COUNT, .type = CLEAT_I32, .operation = CLEAT_SUM};

/* CL_SUCCESS only with the right output; else the error, of the call or of its event. */
static cl_int outcome_of(cleat_engine *engine, bool reducing, unsigned calls, unsigned nth, fake_manner manner) {
    static uint64_t output[COUNT];
    int32_t *input = elements_for(SUMS);
    cl_mem data;
    cl_event done;
    assert_ok(cleat_buffer_create(engine, input, COUNT * sizeof *input, &data));
    if (nth)
        fake_gpu_fail(calls, nth, manner, CL_OUT_OF_HOST_MEMORY);
    cleat_status status =
        reducing ? cleat_reduce_buffer(engine, data, 0, data, 0, COUNT, CLEAT_I32, CLEAT_SUM, 0, NULL, &done)
                 : cleat_scan_buffer(engine, data, 0, data, 0, COUNT, CLEAT_I32, CLEAT_SUM, 0, 0, NULL, &done);
    assert_true((status == CLEAT_OK) == (done != NULL));
    cl_int outcome = status == CLEAT_OK ? cleat_settle(&done) : cleat_last_driver_error();
    fake_gpu_heal();
    if (outcome == CL_SUCCESS) {
        assert_ok(cleat_buffer_read(engine, data, 0, output, COUNT * sizeof *input));
        (reducing ? assert_reduced : assert_scanned)(SUMS, input, output);
    }
    cleat_buffer_release(data);
    free(input);
    return outcome;
}

static cleat_engine *open_small_gpu(void) {
    fake_gpu_pose.max_group_items = 64;
    fake_gpu_pose.local_bytes = 16 * KIB;
    cleat_engine *engine;
    open_gpu(&engine);
    return engine;
}

TEST(a_failed_launch_shows_and_the_next_call_works) {
    cleat_engine *engine = open_small_gpu();
    for (unsigned reducing = 0; reducing < 2; reducing++) {
        for (fake_manner manner = FAKE_REFUSE; manner <= FAKE_LOSE; manner++) {
            for (unsigned nth = 1; nth <= 2; nth++) {
                assert_int_equal(outcome_of(engine, reducing, 0, 0, manner), CL_SUCCESS);
                assert_int_not_equal(outcome_of(engine, reducing, FAKE_KERNEL, nth, manner), CL_SUCCESS);
            }
        }
    }
    cleat_engine_close(engine);
}

TEST(any_allocation_or_creation_may_fail) {
    for (unsigned nth = 1; nth <= 6; nth++) {
        cleat_engine *engine = open_small_gpu();
        cl_int outcome = outcome_of(engine, false, FAKE_CREATE | FAKE_ALLOCATE, nth, FAKE_REFUSE);
        assert_true(outcome == CL_SUCCESS || outcome == CL_OUT_OF_HOST_MEMORY);
        assert_int_equal(outcome_of(engine, false, 0, 0, FAKE_REFUSE), CL_SUCCESS);
        cleat_engine_close(engine);
    }
}

int main(void) {
    require_fake_gpu();
    const struct CMUnitTest tests[] = {
        gpu_test(a_failed_launch_shows_and_the_next_call_works),
        gpu_test(any_allocation_or_creation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
