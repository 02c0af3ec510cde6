/* The stable sorts on an OpenCL device. */
#ifndef CLEAT_SORT_STABLE_DEVICE_DEVICE_STABLE_H
#define CLEAT_SORT_STABLE_DEVICE_DEVICE_STABLE_H

#include "sort/stable/request.h"

/* Each offset counts the elements of its own buffer. */
typedef struct cleat_stable_buffers {
    cl_mem keys, values;
    size_t key_offset, value_offset;
} cleat_stable_buffers;

/* The size of what the passes move with each key, 4 or 8: its payload if that has such a size, or else its index. */
size_t cleat_device_stable_carried_bytes(cleat_stable_request request);

/* Enqueues the sort, and never waits. `queue` is one of the device's. */
cleat_status cleat_device_stable_buffer(cleat_device *device, cl_command_queue queue, cleat_stable_buffers buffers,
                                        cleat_stable_request request, cl_uint wait_count, const cl_event *wait,
                                        cl_event *done);

/* Sorts host arrays by way of the device. If the device fails, keys and payloads are as they were. */
cleat_status cleat_device_stable(cleat_device *device, const cleat_accessor *keys, const cleat_accessor *values,
                                 cleat_stable_request request, unsigned threads);

#endif
