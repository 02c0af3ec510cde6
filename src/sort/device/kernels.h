/* The sort's kernels on one device, each program built when first needed. */
#ifndef CLEAT_SORT_DEVICE_KERNELS_H
#define CLEAT_SORT_DEVICE_KERNELS_H

#include "runtime/kernel_set.h"
#include "sort/device/tuning.h"

enum { SORT_SAMPLE_KEYS, SORT_FINISH_JOBS, SORT_MERGE_JOBS, SORT_MERGE_PIECES, SORT_SHORT }; /* of `tile` */
enum {
    SORT_AIM_LEVEL,
    SORT_COUNT_KEYS,
    SORT_CHECK_ORDER,
    SORT_ESTIMATE_BINS,
    SORT_PLAN_ROOMS,
    SORT_PLAN_BINS,
    SORT_SCATTER_KEYS
};                                                         /* of `partition` */
enum { SORT_KEYS, SORT_SCRATCH, SORT_WORK, SORT_BUFFERS }; /* their arguments */

typedef struct cleat_sort_kernels {
    cleat_kernel_set *tile, *partition;
    cleat_sort_tuning tuning; /* as they were built */
} cleat_sort_kernels;

/* The kernels that `count` keys of this width need. They live as long as the device. Thread-safe. */
cleat_status cleat_sort_kernels_get(cleat_device *device, size_t key_bytes, size_t count, cleat_sort_kernels *kernels);

#endif
