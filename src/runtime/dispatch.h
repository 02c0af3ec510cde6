/* Finding the driver's own table of functions for a handle. */
#ifndef CLEAT_RUNTIME_DISPATCH_H
#define CLEAT_RUNTIME_DISPATCH_H

#include <stdatomic.h>

#include <cleat/opencl.h>

/* Set when one library stands for all of OpenCL, and its handles need not lead to a table. */
extern const cl_icd_dispatch *_Atomic cleat_sole_table;

/* Under cl_khr_icd, every object starts with a pointer to its driver's table. */
static inline const cl_icd_dispatch *cleat_table_of(const void *handle) {
    const cl_icd_dispatch *sole = atomic_load_explicit(&cleat_sole_table, memory_order_acquire);
    return sole ? sole : *(const cl_icd_dispatch *const *)handle;
}

/* Sends every call to the functions that a library from dlopen exports. At most once. */
void cleat_dispatch_only_to(void *library);

/* A table ends with the functions of its platform's version, and does not state its own length.
 * `invalid` tells the handle's kind: CL_INVALID_KERNEL for a kernel, and so on. */
size_t cleat_table_bytes(void *handle, cl_int invalid);

#endif
