#ifndef CLEAT_TESTS_DIVIDING_KERNEL_H
#define CLEAT_TESTS_DIVIDING_KERNEL_H

#include <stdbool.h>

#include <cleat/opencl.h>

/* Builds and runs a kernel that divides by zero, which OpenCL allows. True if it ran to its end. */
bool kernel_survives_division_by_zero(cl_device_id device);

#endif
