/* Finding the driver's own table of functions for a handle. */
#ifndef CLEAT_RUNTIME_DRIVERS_DISPATCH_H
#define CLEAT_RUNTIME_DRIVERS_DISPATCH_H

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

/* A table ends with the functions of its platform's version, and does not state its own length. Handles may come from
 * another loader, so tables are measured as they turn up. Past this many, at each call. */
enum { CLEAT_KNOWN_TABLES = 32 };

typedef struct cleat_known_table {
    const cl_icd_dispatch *_Atomic table;
    size_t bytes;
} cleat_known_table;

extern cleat_known_table cleat_known_tables[CLEAT_KNOWN_TABLES];

/* `kind` is CL_INVALID_KERNEL for a kernel, and so on. */
__attribute__((cold)) size_t cleat_measure_table(void *handle, cl_int kind);

static inline size_t cleat_table_bytes(void *handle, cl_int kind) {
    const cl_icd_dispatch *table = cleat_table_of(handle);
    for (size_t i = 0; i < CLEAT_KNOWN_TABLES; i++)
        if (__builtin_expect(atomic_load_explicit(&cleat_known_tables[i].table, memory_order_acquire) == table, 1))
            return cleat_known_tables[i].bytes;
    return cleat_measure_table(handle, kind);
}

#endif
