/* What the build makes of template/stable.h: the loops of the stable sort that look at keys.
 * Keys move as they are, and all NaNs have one rank here. */
#ifndef CLEAT_SORT_HOST_STABLE_KERNELS_H
#define CLEAT_SORT_HOST_STABLE_KERNELS_H

#include "sort/host/kernels.h"

/* Keys, and the value that moves with each. Where `values` is NULL, a key's value is its place. */
typedef struct columns {
    char *keys, *values;
} columns;

typedef struct rank_bounds {
    int64_t low, high;
} rank_bounds;

/* Cuts ranks into cells of equal width: a key is in cell (rank - low) >> shift. */
typedef struct grid {
    key_order order;
    int64_t low;
    unsigned shift;
    size_t count;
} grid;

/* NaNs have the highest ranks, `rotation` of them for each sign, and here all get the lowest of those. */
static inline int64_t nan_rank(key_order floats) {
    return (int64_t)(floats.negative_flip - 2 * floats.rotation + 1);
}

static inline unsigned bit_width(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* The finest grid that covers the bounds with 2^`bits` cells. Floats of one sign, without NaNs, get the order of
 * integers, which is cheaper to work out. */
static inline grid grid_over(rank_bounds bounds, unsigned bits, key_order order) {
    uint64_t span = (uint64_t)bounds.high - (uint64_t)bounds.low;
    int64_t rotation = (int64_t)order.rotation;
    if (order.negative_flip && bounds.high < nan_rank(order) && (bounds.low < -rotation) == (bounds.high < -rotation)) {
        bool negative = (bounds.low < -rotation) != (order.flip != 0);
        order = (key_order){.flip = order.flip ^ (negative ? order.negative_flip : 0)};
        bounds.low += rotation;
    }
    unsigned shift = bit_width(span) > bits ? bit_width(span) - bits : 0;
    return (grid){order, bounds.low, shift, (size_t)(span >> shift) + 1};
}

/* Where keys go: the next of a cell goes to place `next[bucket_of[cell]]++` of `to`. */
typedef struct routing {
    grid cells;
    const uint16_t *bucket_of;
    size_t *next;
    columns to;
    size_t value_bytes;
} routing;

enum { LEAF_MAX_KEYS = 1 << 14 };

/* The room in which a leaf is ordered. Both arrays are as long as the leaf. */
typedef struct leaf_room {
    const wide_kernels *word_sort; /* for 32 bits */
    uint32_t *words;
    uint8_t *marks;
} leaf_room;

typedef enum key_trend { TREND_NONE, TREND_NEVER_FALLS, TREND_ALWAYS_FALLS } key_trend;

typedef struct stable_kernels {
    /* Takes two keys or more. */
    key_trend (*trend)(const void *keys, size_t count, const key_order *order);
    int64_t (*rank)(const void *keys, size_t place, const key_order *order);
    /* The first place after `first` whose key ranks below the one before it, or else `end`. */
    size_t (*find_fall)(const void *keys, size_t first, size_t end, const key_order *order);
    rank_bounds (*bounds)(const void *keys, size_t count, const key_order *order);
    /* Adds each key to its cell's total. */
    void (*count)(const void *keys, size_t count, const grid *cells, size_t *totals);
    void (*scatter)(columns from, size_t first, size_t count, const routing *routes);
    /* Sorts up to LEAF_MAX_KEYS keys, and their values, into other memory. */
    void (*sort_leaf)(columns from, columns to, size_t count, size_t value_bytes, const key_order *order,
                      const leaf_room *room);
} stable_kernels;

const stable_kernels *cleat_stable_kernels(size_t key_bytes, cleat_isa isa);

#endif
