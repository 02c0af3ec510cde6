#include "support/gates.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/driver.h"
#include "runtime/engine.h"
#include "runtime/event.h"
#include "support/test.h"

typedef struct gated {
    cl_command_queue queue;
    cl_mem data;
    cl_event gate, written, done;
} gated;

/* With no `input`, the call waits for the gate itself. */
static gated enqueue_behind_gate(cleat_engine *opened, cl_command_queue_properties properties, gated_call call,
                                 const void *input, size_t bytes) {
    cleat_device *device;
    cleat_engine *engine;
    assert_ok(cleat_engine_device(opened, &device));
    gated made = {.queue = CL->clCreateCommandQueue(device->context, device->id, properties, NULL),
                  .gate = CL->clCreateUserEvent(device->context, NULL)};
    assert_ok(cleat_buffer_create(opened, NULL, bytes, &made.data));
    assert_ok(cleat_engine_wrap(made.queue, &engine));
    if (input)
        CL->clEnqueueWriteBuffer(made.queue, made.data, CL_FALSE, 0, bytes, input, 1, &made.gate, &made.written);
    made.done = input ? made.written : made.gate;
    assert_ok(call(engine, made.data, 1, &made.done, &made.done));
    cleat_engine_close(engine);

    cl_int status = CL_COMPLETE;
    CL->clGetEventInfo(made.done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    assert_true(status > CL_RUNNING);
    return made;
}

/* Returns the outcome of the call's work. `output` may be NULL. */
static cl_int open_gate(gated *behind, cl_int status, void *output, size_t bytes) {
    assert_int_equal(CL->clSetUserEventStatus(behind->gate, status), CL_SUCCESS);
    cl_int outcome = cleat_settle(&behind->done);
    if (output)
        CL->clEnqueueReadBuffer(behind->queue, behind->data, CL_TRUE, 0, bytes, output, 0, NULL, NULL);
    cleat_settle(&behind->written);
    CL->clReleaseEvent(behind->gate);
    CL->clReleaseMemObject(behind->data);
    CL->clReleaseCommandQueue(behind->queue);
    return outcome;
}

bool survives_failed_events(cleat_engine *opened) {
    cleat_device *device;
    cl_platform_id platform;
    char name[128] = "";
    assert_ok(cleat_engine_device(opened, &device));
    CL->clGetDeviceInfo(device->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    CL->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strcmp(name, "Intel(R) OpenCL") != 0)
        return true;
    print_message("skipped: a failed event, which this driver does not pass on\n");
    return false;
}

void assert_follows_its_wait_list(cleat_engine *opened, gated_call call, const void *input, void *output,
                                  size_t bytes) {
    gated behind = enqueue_behind_gate(opened, 0, call, input, bytes);
    assert_int_equal(open_gate(&behind, CL_COMPLETE, output, bytes), CL_SUCCESS);

    if (survives_failed_events(opened)) {
        behind = enqueue_behind_gate(opened, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, call, NULL, bytes);
        assert_true(open_gate(&behind, -1, NULL, 0) < CL_SUCCESS);
    }

    void *again = malloc(bytes);
    behind = enqueue_behind_gate(opened, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, call, input, bytes);
    assert_int_equal(open_gate(&behind, CL_COMPLETE, again, bytes), CL_SUCCESS);
    assert_memory_equal(again, output, bytes);
    free(again);
}
