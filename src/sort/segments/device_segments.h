/* The segmented sort on an OpenCL device. */
#ifndef CLEAT_SORT_SEGMENTS_DEVICE_SEGMENTS_H
#define CLEAT_SORT_SEGMENTS_DEVICE_SEGMENTS_H

#include "runtime/kernel_set.h"
#include "sort/segments/request.h"

/* As in cleat_sort_segments_buffer. */
typedef struct cleat_segments_buffers {
    cl_mem keys, offsets, verdict;
    size_t key_offset, offsets_offset;
} cleat_segments_buffers;

/* Adds the sort to the chain: at least one command. Never waits. */
cleat_status cleat_device_segments(cleat_device *device, cleat_chain *chain, cleat_segments_buffers buffers,
                                   cleat_segments_request request);

#endif
