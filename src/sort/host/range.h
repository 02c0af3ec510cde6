/* A stretch of the array that is still to be sorted, and what is known about it. */
#ifndef CLEAT_SORT_HOST_RANGE_H
#define CLEAT_SORT_HOST_RANGE_H

#include "sort/host/order.h"

#include "base/arithmetic.h"

typedef struct key_range {
    size_t first, count;
    int64_t low, high; /* no rank lies outside these */
    unsigned patience; /* splits left before pivots give way to halving the bounds */
    bool raw;          /* still keys; the first partition turns them into ranks */
    bool even;         /* the ranks seem evenly spread between the bounds, so a pivot can be computed */
} key_range;

static inline key_range whole_range(size_t count, size_t key_bytes, const key_order *order) {
    int64_t high = INT64_MAX >> (64 - 8 * key_bytes);
    return (key_range){.count = count,
                       .low = -high - 1,
                       .high = high,
                       .patience = 2 * (64 - (unsigned)__builtin_clzll(count | 1)),
                       .raw = !keys_are_ranks(order)};
}

static inline uint64_t span_of(const key_range *range) {
    return (uint64_t)range->high - (uint64_t)range->low;
}

/* Once `below` ranks under `pivot` have been moved to the front: leaves one side in `range`, and returns the other,
 * which holds at most three quarters of the keys. That is nearly always the front, so the choice is well predicted.
 * A pivot is above `low` and at most `high`, so both sides get tighter bounds. */
static inline key_range split_range(key_range *range, int64_t pivot, size_t below) {
    unsigned patience = range->patience - (range->patience > 0);
    key_range front = {range->first, below, range->low, pivot - 1, patience, false, range->even};
    key_range back = {range->first + below, range->count - below, pivot, range->high, patience, false, range->even};
    if (back.count < range->count / 4) {
        *range = front;
        return back;
    }
    *range = back;
    return front;
}

#endif
