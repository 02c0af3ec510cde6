/* What Cleat asks of a device, and the specification leaves optional. A question that a driver does not answer is not
 * held against its device. */
#ifndef CLEAT_RUNTIME_DRIVERS_FITNESS_H
#define CLEAT_RUNTIME_DRIVERS_FITNESS_H

#include <stdbool.h>

#include <cleat/opencl.h>

/* Whether the device or its platform lacks the calls of OpenCL 1.2, on which every job relies. */
bool cleat_predates_1_2(cl_device_id id);

/* Why Cleat's own kernels cannot run there, in words that follow the device's name; NULL if they can. */
const char *cleat_shortfall_of(cl_device_id id);

/* The compute capability, 90 for 9.0, if the compiler is NVIDIA's own; else 0. PoCL drives those GPUs too and reports
 * the capability, but does not take that compiler's options. */
unsigned cleat_nvidia_architecture(cl_device_id id);

#endif
