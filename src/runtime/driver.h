/* Calling OpenCL from inside the library. */
#ifndef CLEAT_RUNTIME_DRIVER_H
#define CLEAT_RUNTIME_DRIVER_H

#include <stdbool.h>

#include <cleat/opencl.h>

#include "base/error.h"

/* CL->clFinish(queue) */
#define CL cleat_opencl()

/* Any call may fail so, which says nothing about what it was asked. */
static inline bool cleat_is_shortage(cl_int code) {
    return code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY;
}

/* CLEAT_OK for CL_SUCCESS. Any other code becomes this thread's error, "could not <action>: <code's name>":
 * CLEAT_ERROR_MEMORY if it says that memory ran out, else CLEAT_ERROR_DRIVER. */
static inline cleat_status cleat_check(cl_int code, const char *action) {
    if (code == CL_SUCCESS)
        return CLEAT_OK;
    const char *name = cleat_opencl_error_name(code);
    cleat_set_error(code, "could not %s: %s (%d)", action, name ? name : "an unknown OpenCL error", code);
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY ? CLEAT_ERROR_MEMORY
                                                                                     : CLEAT_ERROR_DRIVER;
}

#endif
