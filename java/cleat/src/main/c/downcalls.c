/* The functions that cleat.foreign calls through the FFM API, and cleat.internal.Downcalls, which finds them. */
#include <stdio.h>

#include "opencl/table.h"

/* As in Downcalls.java. These belong to a native thread, which a virtual thread may have left by its next call. */
typedef struct sort_outcome {
    char engine[128], reason[256];
    int32_t driver_error;
    char message[512];
} sort_outcome;

static int32_t sort(int64_t engine, void *keys, int64_t count, int32_t type, sort_outcome *outcome) {
    cleat_status status = cleat_sort(glue_pointer(engine), keys, (size_t)count, (cleat_type)type, 0);
    if (status == CLEAT_OK) {
        (void)snprintf(outcome->engine, sizeof outcome->engine, "%s", cleat_last_engine());
        (void)snprintf(outcome->reason, sizeof outcome->reason, "%s", cleat_last_reason());
    } else {
        outcome->driver_error = cleat_last_driver_error();
        (void)snprintf(outcome->message, sizeof outcome->message, "%s", cleat_last_error());
    }
    return (int32_t)status;
}

static int32_t transfer(int64_t queue, int64_t buffer, int64_t offset, void *host, int64_t bytes, bool to_device) {
    if (to_device)
        return glue_cl->clEnqueueWriteBuffer(glue_pointer(queue), glue_pointer(buffer), CL_TRUE, (size_t)offset,
                                             (size_t)bytes, host, 0, NULL, NULL);
    return glue_cl->clEnqueueReadBuffer(glue_pointer(queue), glue_pointer(buffer), CL_TRUE, (size_t)offset,
                                        (size_t)bytes, host, 0, NULL, NULL);
}

NATIVE(jlong, internal_Downcalls_function, jboolean is_sort) {
    return is_sort ? (jlong)(uintptr_t)sort : (jlong)(uintptr_t)transfer;
}
