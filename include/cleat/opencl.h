/* OpenCL itself, through Cleat's loader, for programs that link no driver. Needs Khronos' headers. */
#ifndef CLEAT_OPENCL_H
#define CLEAT_OPENCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl_icd.h>

#include <cleat/status.h>

/* Every OpenCL function, for handles of any platform: cleat_opencl()->clFinish(queue).
 * Never NULL, and loads no driver until its clGetPlatformIDs is called. Thread-safe. */
CLEAT_API const cl_icd_dispatch *cleat_opencl(void);

/* "CL_OUT_OF_RESOURCES" for -5, and so on; NULL for a code that has no name. */
CLEAT_API const char *cleat_opencl_error_name(cl_int code);

#endif
