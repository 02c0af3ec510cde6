/* The native methods of SignalsInJvm.java. They take and give only primitives, and so need no jni.h. */
#include <signal.h>
#include <unistd.h>

#include "dividing_kernel.h"

CLEAT_API bool Java_SignalsInJvm_loadCpuDriver(void);
CLEAT_API bool Java_SignalsInJvm_kernelSurvivesDivisionByZero(void);
CLEAT_API void Java_SignalsInJvm_terminate(void);

static cl_device_id device;

bool Java_SignalsInJvm_loadCpuDriver(void) {
    const cl_icd_dispatch *cl = cleat_opencl();
    cl_context context = cl->clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, NULL);
    cl->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL);
    cl->clReleaseContext(context);
    return device != NULL;
}

bool Java_SignalsInJvm_kernelSurvivesDivisionByZero(void) {
    return kernel_survives_division_by_zero(device);
}

void Java_SignalsInJvm_terminate(void) {
    kill(getpid(), SIGTERM);
}
