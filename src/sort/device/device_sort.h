/* The sort on an OpenCL device. */
#ifndef CLEAT_SORT_DEVICE_DEVICE_SORT_H
#define CLEAT_SORT_DEVICE_DEVICE_SORT_H

#include "sort/request.h"

/* Enqueues the sort of a buffer's keys from element `offset`, and never waits. `queue` is one of the device's. */
cleat_status cleat_device_sort_buffer(cleat_device *device, cl_command_queue queue, cl_mem keys, size_t offset,
                                      cleat_sort_request request, cl_uint wait_count, const cl_event *wait,
                                      cl_event *done);

/* Sorts host keys by way of the device. If the device fails, they are as they were. */
cleat_status cleat_device_sort(cleat_device *device, const cleat_accessor *keys, cleat_sort_request request,
                               unsigned threads);

#endif
