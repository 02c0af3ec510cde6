/* The sort on an OpenCL device. */
#ifndef CLEAT_SORT_DEVICE_DEVICE_SORT_H
#define CLEAT_SORT_DEVICE_DEVICE_SORT_H

#include "runtime/kernel_set.h"
#include "sort/request.h"

/* Adds the sort of a buffer's keys from element `offset` to the chain: at least one command. Never waits. */
cleat_status cleat_device_sort(cleat_device *device, cleat_chain *chain, cl_mem keys, size_t offset,
                               cleat_sort_request request);

#endif
