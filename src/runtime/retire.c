#include "runtime/retire.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "runtime/device.h"
#include "runtime/driver.h"

/* Enough for a marker on an idle queue. */
enum { PATIENCE_NS = 2000000 };

typedef struct retiree {
    struct retiree *next;
    cl_event marker;
    size_t count;
    cl_kernel kernels[];
} retiree;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static retiree *waiting;

static void release(const cl_kernel *kernels, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (kernels[i])
            CL->clReleaseKernel(kernels[i]);
}

static bool is_nvidia(cl_command_queue queue) {
    cl_device_id device = NULL;
    cl_uint vendor_id = 0;
    CL->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    CL->clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof vendor_id, &vendor_id, NULL);
    return vendor_id == CLEAT_VENDOR_NVIDIA;
}

static bool has_ended(cl_event marker) {
    cl_int status = CL_QUEUED;
    CL->clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status <= CL_COMPLETE;
}

static void sweep(retiree *added) {
    pthread_mutex_lock(&lock);
    added->next = waiting;
    waiting = added;
    for (retiree **link = &waiting, *at; (at = *link);) {
        if (!has_ended(at->marker)) {
            link = &at->next;
            continue;
        }
        *link = at->next;
        release(at->kernels, at->count);
        CL->clReleaseEvent(at->marker);
        free(at);
    }
    pthread_mutex_unlock(&lock);
}

void cleat_retire_kernels(cl_command_queue queue, const cl_kernel *kernels, size_t count) {
    cl_event marker;
    if (!queue || !is_nvidia(queue) || CL->clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker) != CL_SUCCESS) {
        release(kernels, count);
        return;
    }
    CL->clFlush(queue);
    uint64_t deadline_ns = cleat_now_ns() + PATIENCE_NS;
    while (!has_ended(marker) && cleat_now_ns() < deadline_ns)
        sched_yield();

    retiree *added = cleat_allocate(sizeof *added + count * sizeof(cl_kernel));
    if (!added)
        return; /* a leak is the lesser harm */
    *added = (retiree){NULL, marker, count};
    memcpy(added->kernels, kernels, count * sizeof(cl_kernel));
    sweep(added);
}
