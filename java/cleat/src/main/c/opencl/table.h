/* What the glue of the package cleat.internal.opencl shares. */
#ifndef CLEAT_JNI_OPENCL_TABLE_H
#define CLEAT_JNI_OPENCL_TABLE_H

#include <cleat/opencl.h>

#include "glue.h"

/* cleat_opencl(), from the moment that the glue is loaded. */
extern const cl_icd_dispatch *glue_cl;

#define OPENCL_NATIVE(result, method, ...) NATIVE(result, internal_opencl_##method, __VA_ARGS__)

#endif
