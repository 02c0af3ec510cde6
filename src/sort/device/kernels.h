/* The sort's kernels on one device, each built when first needed. Thread-safe. */
#ifndef CLEAT_SORT_DEVICE_KERNELS_H
#define CLEAT_SORT_DEVICE_KERNELS_H

#include "sort/device/tuning.h"
#include "sort/kernels/layout.h"

typedef enum cleat_sort_kernel {
    SORT_SAMPLE_KEYS,
    SORT_FINISH_JOBS,
    SORT_MERGE_JOBS,
    SORT_MERGE_PIECES,
    SORT_SHORT,
    SORT_COUNT_KEYS,
    SORT_PLAN_BINS,
    SORT_SCATTER_KEYS,
    SORT_KERNELS
} cleat_sort_kernel;

typedef struct cleat_sort_kernels cleat_sort_kernels;

/* The kernels that `count` keys of this width need, and the shape that they were built with. */
cleat_status cleat_sort_kernels_get(cleat_device *device, size_t key_bytes, size_t count, cleat_sort_kernels **kernels,
                                    cleat_sort_tuning *tuning);

typedef struct cleat_sort_arguments {
    cl_mem keys, scratch, work;
    sort_call call;
} cleat_sort_arguments;

cl_int cleat_sort_kernels_launch(cleat_sort_kernels *kernels, cleat_sort_kernel kernel, cl_command_queue queue,
                                 size_t groups, const cleat_sort_arguments *arguments, cl_uint wait_count,
                                 const cl_event *wait, cl_event *done);

#endif
