/* Transfers on a buffer of which the caller has a map pending. */
#include <string.h>

#include "base/accessor.h"
#include "runtime/driver.h"
#include "support/sorting.h"
#include "support/test.h"

enum { BYTES = 3 << 20 };

static cleat_engine *engine;
static unsigned char sent[BYTES], received[BYTES];

TEST(a_pending_map_survives_transfers) {
    cl_command_queue queue;
    cl_context context;
    cl_device_id device;
    cl_mem buffer;
    assert_ok(cleat_engine_queue(engine, &queue));
    CL->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    CL->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    assert_ok(cleat_buffer_create(engine, NULL, BYTES, &buffer));

    cl_command_queue other = CL->clCreateCommandQueue(context, device, 0, NULL);
    cl_event gate = CL->clCreateUserEvent(context, NULL);
    void *mapped = CL->clEnqueueMapBuffer(other, buffer, CL_FALSE, CL_MAP_READ, 0, BYTES, 1, &gate, NULL, NULL);

    fill_keys(sent, BYTES, CLEAT_U8, KEYS_RANDOM_BITS, 1);
    cleat_accessor from = cleat_accessor_of(sent);
    cleat_accessor to = cleat_accessor_of(received);
    assert_ok(cleat_buffer_write(engine, buffer, 0, received, BYTES));
    assert_ok(cleat_buffer_read(engine, buffer, 0, received, BYTES));
    assert_ok(cleat_buffer_write_accessor(engine, NULL, buffer, 0, &from, BYTES, 0, NULL));
    assert_ok(cleat_buffer_read_accessor(engine, NULL, buffer, 0, &to, BYTES, 0, NULL));
    assert_true(memcmp(received, sent, BYTES) == 0);

    CL->clSetUserEventStatus(gate, CL_COMPLETE);
    assert_int_equal(CL->clFinish(other), CL_SUCCESS);
    assert_true(memcmp(mapped, sent, BYTES) == 0);
    assert_int_equal(CL->clEnqueueUnmapMemObject(other, buffer, mapped, 0, NULL, NULL), CL_SUCCESS);
    CL->clFinish(other);
    CL->clReleaseEvent(gate);
    CL->clReleaseCommandQueue(other);
    cleat_buffer_release(buffer);
}

int main(void) {
    engine = open_device_or_skip();
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_pending_map_survives_transfers)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(engine);
    return failures;
}
