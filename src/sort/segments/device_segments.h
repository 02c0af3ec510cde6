/* The segmented sort on an OpenCL device. */
#ifndef CLEAT_SORT_SEGMENTS_DEVICE_SEGMENTS_H
#define CLEAT_SORT_SEGMENTS_DEVICE_SEGMENTS_H

#include "sort/segments/request.h"

/* As in cleat_sort_segments_buffer. */
typedef struct cleat_segments_buffers {
    cl_mem keys, offsets, verdict;
    size_t key_offset, offsets_offset;
} cleat_segments_buffers;

/* Enqueues the sort, and never waits. `queue` is one of the device's. `done` is written only on success. */
cleat_status cleat_device_sort_segments_buffer(cleat_device *device, cl_command_queue queue,
                                               cleat_segments_buffers buffers, cleat_segments_request request,
                                               cl_uint wait_count, const cl_event *wait, cl_event *done);

/* Sorts host keys by way of the device. The offsets have been checked. If the device fails, the keys are as they were.
 */
cleat_status cleat_device_sort_segments(cleat_device *device, const cleat_accessor *keys, const void *offsets,
                                        cleat_segments_request request, unsigned threads);

#endif
