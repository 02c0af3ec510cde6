#ifndef CLEAT_RUNTIME_EVENT_H
#define CLEAT_RUNTIME_EVENT_H

#include "runtime/driver.h"

/* Waits for a command, then releases and clears its event. Gives the command's own error, where a wait would say only
 * that there was one. A NULL event has nothing to wait for. */
static inline cl_int cleat_settle(cl_event *event) {
    if (!*event)
        return CL_SUCCESS;
    cl_int code = CL->clWaitForEvents(1, event);
    cl_int outcome = CL_COMPLETE;
    CL->clGetEventInfo(*event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL);
    CL->clReleaseEvent(*event);
    *event = NULL;
    return outcome < 0 ? outcome : code;
}

#endif
