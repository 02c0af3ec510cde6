/* The stable sort's kernels on one device, and their shape there. */
#ifndef CLEAT_SORT_STABLE_DEVICE_KERNELS_H
#define CLEAT_SORT_STABLE_DEVICE_KERNELS_H

#include "runtime/kernel_set.h"

enum {
    STABLE_COUNT_DIGITS,
    STABLE_SCATTER_PAIRS,
    STABLE_GATHER_PAYLOADS,
    STABLE_PLAN_PLACES,                      /* of planned.cl */
    STABLE_CLEAR_COUNTS = STABLE_PLAN_PLACES /* of chained.cl */
};

/* The arguments of each. */
enum {
    STABLE_KEYS,
    STABLE_VALUES,
    STABLE_KEY_SCRATCH,
    STABLE_VALUE_SCRATCH,
    STABLE_KEY_SPARE,
    STABLE_WORK,
    STABLE_BUFFERS
};

typedef struct cleat_stable_kernels {
    cleat_kernel_set *set;
    bool is_chained;
    size_t place_bytes, tile_keys, most_chunks;
} cleat_stable_kernels;

/* The size that the kernels give to numbers up to `greatest`: 4 or 8. */
size_t cleat_stable_number_bytes(size_t greatest);

/* Builds the program on first use. It lives as long as the device. `value_bytes` is 4 or 8. Thread-safe. */
cleat_status cleat_stable_kernels_get(cleat_device *device, size_t key_bytes, size_t value_bytes, size_t count,
                                      cleat_stable_kernels *kernels);

#endif
