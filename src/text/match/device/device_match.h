/* Matching on an OpenCL device. */
#ifndef CLEAT_TEXT_MATCH_DEVICE_DEVICE_MATCH_H
#define CLEAT_TEXT_MATCH_DEVICE_DEVICE_MATCH_H

#include "runtime/device.h"
#include "text/match/results.h"

/* Searches host memory, which goes to the device a part at a time. */
cleat_status cleat_device_match(cleat_device *device, const cleat_window *window, unsigned threads,
                                cleat_results *results);

typedef struct cleat_buffer_search {
    cl_mem text;
    size_t offset, bytes;
    cl_mem matches; /* may be NULL */
    size_t capacity;
} cleat_buffer_search;

/* The buffers must be idle. */
cleat_status cleat_device_match_buffer(cleat_device *device, const cleat_buffer_search *buffers,
                                       cleat_results *results);

#endif
