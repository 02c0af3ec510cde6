/* The stable sorts on an OpenCL device. */
#ifndef CLEAT_SORT_STABLE_DEVICE_DEVICE_STABLE_H
#define CLEAT_SORT_STABLE_DEVICE_DEVICE_STABLE_H

#include "runtime/kernel_set.h"
#include "sort/stable/request.h"

/* Each offset counts the elements of its own buffer. */
typedef struct cleat_stable_buffers {
    cl_mem keys, values;
    size_t key_offset, value_offset;
} cleat_stable_buffers;

/* The size of what the passes move with each key, 4 or 8: its payload if that has such a size, or else its index. */
size_t cleat_device_stable_carried_bytes(cleat_stable_request request);

/* Adds the sort to the chain: at least one command. Never waits. */
cleat_status cleat_device_stable(cleat_device *device, cleat_chain *chain, cleat_stable_buffers buffers,
                                 cleat_stable_request request);

#endif
