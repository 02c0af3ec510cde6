/* The stable sort's kernels on one device, and their shape there. */
#ifndef CLEAT_SORT_STABLE_DEVICE_KERNELS_H
#define CLEAT_SORT_STABLE_DEVICE_KERNELS_H

#include "runtime/kernel_set.h"

enum { STABLE_COUNT_DIGITS, STABLE_PLAN_PLACES, STABLE_SCATTER_PAIRS, STABLE_GATHER_PAYLOADS };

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
    size_t tile_keys;
    size_t most_chunks;
} cleat_stable_kernels;

/* Of a place among `count` keys: 4, unless there are too many. */
size_t cleat_stable_place_bytes(size_t count);

/* Builds the program on first use. It lives as long as the device. `value_bytes` is 4 or 8. Thread-safe. */
cleat_status cleat_stable_kernels_get(cleat_device *device, size_t key_bytes, size_t value_bytes, size_t count,
                                      cleat_stable_kernels *kernels);

#endif
