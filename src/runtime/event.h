#ifndef CLEAT_RUNTIME_EVENT_H
#define CLEAT_RUNTIME_EVENT_H

#include "runtime/driver.h"

/* Waits for a command. Gives the command's own error, where a wait would say only that there was one. A NULL event has
 * nothing to wait for. */
static inline cl_int cleat_await(cl_event event) {
    if (!event)
        return CL_SUCCESS;
    cl_int code = CL->clWaitForEvents(1, &event);
    cl_int outcome = CL_QUEUED;
    CL->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL);
    /* A wait can fail for want of memory, while its command goes on to use the host's. */
    cl_command_queue queue = NULL;
    if (code != CL_SUCCESS && outcome > CL_COMPLETE &&
        CL->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL) == CL_SUCCESS)
        CL->clFinish(queue);
    return outcome < 0 ? outcome : code;
}

/* The same, and then releases and clears the event. */
static inline cl_int cleat_settle(cl_event *event) {
    cl_int code = cleat_await(*event);
    if (*event)
        CL->clReleaseEvent(*event);
    *event = NULL;
    return code;
}

#endif
