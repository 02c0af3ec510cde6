/* What the fronts of the plain, the stable and the segmented sort share, beside the choice of a place. */
#ifndef CLEAT_SORT_FRONT_H
#define CLEAT_SORT_FRONT_H

#include "runtime/kernel_set.h"
#include "sort/request.h"

/* Refuses an unknown type or flag, and more keys than memory can hold. */
cleat_status cleat_sort_request_make(size_t count, cleat_type type, unsigned flags, cleat_sort_request *request);

/* Refuses all but the integers of 32 and 64 bits. `name` is the caller's parameter. */
cleat_status cleat_require_index_type(const char *name, cleat_type type);

/* Calls `sort` on a copy of the first `bytes` behind an accessor, and writes that back. */
cleat_status cleat_sort_a_copy(const cleat_accessor *keys, size_t bytes, unsigned threads,
                               void (*sort)(const void *context, void *keys, unsigned threads), const void *context);

/* One of a call's buffers. `name` and `access` are as for cleat_require_buffer. */
typedef struct cleat_sort_operand {
    const char *name;
    cleat_buffer_range range;
    cl_mem_flags access;
} cleat_sort_operand;

/* A call on the caller's buffers. It starts as zeros. */
typedef struct cleat_buffer_sort {
    cleat_device *device;
    cleat_chain chain;
} cleat_buffer_sort;

/* Checks the wait list, each operand, and that no two overlap. Then the sort can be added to the chain. */
cleat_status cleat_buffer_sort_begin(cleat_buffer_sort *call, cleat_engine *engine, const cleat_sort_operand *operands,
                                     size_t count, cl_uint wait_count, const cl_event *wait);

/* Ends the call, begun or not, and returns its status. Only this writes `done`, which may point into `wait`. */
cleat_status cleat_buffer_sort_end(cleat_buffer_sort *call, cleat_status status, cl_event *done);

#endif
