/* What the build makes of template/: a table of functions for each width of key and instruction set. */
#ifndef CLEAT_SORT_HOST_KERNELS_H
#define CLEAT_SORT_HOST_KERNELS_H

#include "base/cpu.h"
#include "sort/host/range.h"

/* For keys of 32 or 64 bits. `keys` is the array that a range counts from; sorting a range uses it up. */
typedef struct wide_kernels {
    size_t key_bytes;
    bool (*finish_run)(void *keys, size_t count, const key_order *order);
    void (*sort)(void *keys, key_range *range, const key_order *order);
    /* Both of those, at the least cost for a short array. */
    void (*sort_list)(void *keys, size_t count, const key_order *order);

    /* The parts of `sort`, for threads to share. They take ranges of SHARED_RANGE_MIN_KEYS or more. */

    /* Finishes the range and returns false, or splits it as split_range does. */
    bool (*step)(void *keys, key_range *range, key_range *side, const key_order *order);
    /* Near the median. The bounds must differ. */
    int64_t (*pivot)(const void *keys, const key_range *range, const key_order *order);
    /* Moves the ranks below `pivot` to the front, and counts them. */
    size_t (*partition)(void *keys, const key_range *range, int64_t pivot, const key_order *order);
} wide_kernels;

enum { SHARED_RANGE_MIN_KEYS = 1 << 14 };

/* For keys of 8 or 16 bits. `widened` sorts 32-bit keys. */
typedef struct narrow_kernels {
    bool (*finish_run)(void *keys, size_t count, const key_order *order);
    void (*sort)(void *keys, size_t count, const key_order *order, const wide_kernels *widened, unsigned threads);
} narrow_kernels;

const narrow_kernels *cleat_narrow_kernels(size_t key_bytes);

/* The table for keys of `key_bytes`; for narrow keys, the one that sorts them widened. */
const wide_kernels *cleat_wide_kernels(size_t key_bytes, cleat_isa isa);

/* Sorts a range on up to `threads` threads. */
void cleat_sort_in_parallel(const wide_kernels *kernels, void *keys, key_range *range, const key_order *order,
                            unsigned threads);

#endif
