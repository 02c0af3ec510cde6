/* The passes of the stable sort over many keys. Each works out the cells of a block of keys in a loop that the compiler
 * vectorises, which leaves little for the loop that must take one key at a time. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_STABLE_H
#define CLEAT_SORT_HOST_TEMPLATE_STABLE_H

#include "sort/host/template/leaf.h"

enum { PASS_BLOCK_KEYS = 256, PASS_PREFETCH_KEYS = 2048 / sizeof(key) };

/* Whether each key ranks below the one before it, or if not `falling`, whether none does. */
INLINE bool keeps_trend(const key *keys, size_t count, key_order order, bool falling) {
    for (size_t done = 0; done + 1 < count; done += PASS_BLOCK_KEYS) {
        size_t end = cleat_min(done + PASS_BLOCK_KEYS, count - 1);
        if (count - end >= PASS_PREFETCH_KEYS)
            prefetch(keys + done + PASS_PREFETCH_KEYS, PASS_BLOCK_KEYS);
        key broken = 0;
        for (size_t i = done; i < end; i++)
            broken |= (key)((stable_rank(keys[i + 1], order) < stable_rank(keys[i], order)) != falling ? -1 : 0);
        if (broken)
            return false;
    }
    return true;
}

static key_trend find_trend(const void *array, size_t count, const key_order *order) {
    const key *keys = array;
    if (stable_rank(keys[1], *order) < stable_rank(keys[0], *order))
        return keeps_trend(keys, count, *order, true) ? TREND_ALWAYS_FALLS : TREND_NONE;
    return keeps_trend(keys, count, *order, false) ? TREND_NEVER_FALLS : TREND_NONE;
}

/* Takes the block from `first`, and returns its length. */
NOINLINE size_t find_cells(const key *keys, size_t first, size_t end, const grid *cells, uint32_t *restrict found) {
    size_t count = cleat_min(PASS_BLOCK_KEYS, end - first);
    if (end - first >= PASS_PREFETCH_KEYS + PASS_BLOCK_KEYS)
        prefetch(keys + first + PASS_PREFETCH_KEYS, PASS_BLOCK_KEYS);
    grid held = *cells;
    for (size_t i = 0; i < count; i++)
        found[i] = cell_of(stable_rank(keys[first + i], held.order), held);
    return count;
}

INLINE void count_batch(size_t at, size_t count, const uint32_t *found, size_t *totals) {
    uint32_t cells[BATCH];
    UNROLLED
    for (size_t i = 0; i < count; i++)
        cells[i] = found[at + i];
    UNROLLED
    for (size_t i = 0; i < count; i++)
        totals[cells[i]]++;
}

static void count_cells(const void *keys, size_t count, const grid *cells, size_t *totals) {
    uint32_t found[PASS_BLOCK_KEYS];
    for (size_t first = 0; first < count; first += PASS_BLOCK_KEYS) {
        size_t block = find_cells(keys, first, count, cells, found);
        IN_BATCHES(block, count_batch, found, totals);
    }
}

INLINE void route_batch(size_t at, size_t count, const uint32_t *found, const routing *routes, size_t *places) {
    size_t *next[BATCH];
    UNROLLED
    for (size_t i = 0; i < count; i++)
        next[i] = &routes->next[routes->bucket_of[found[at + i]]];
    UNROLLED
    for (size_t i = 0; i < count; i++)
        places[at + i] = (*next[i])++;
}

/* The processor's own prefetcher cannot follow hundreds of buckets. */
INLINE void scatter_batch(size_t at, size_t count, column_reader from, char *to, const size_t *places) {
    char *targets[BATCH];
    UNROLLED
    for (size_t i = 0; i < count; i++)
        targets[i] = to + places[at + i] * from.bytes;
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        read_item(targets[i], from, at + i);
        prefetch_next_line(targets[i]);
    }
}

INLINE void scatter_block(column_reader from, char *to, const size_t *places, size_t count) {
    IN_BATCHES(count, scatter_batch, from, to, places);
}

static void scatter(columns from, size_t first, size_t count, const routing *routes) {
    routing held = *routes;
    uint32_t found[PASS_BLOCK_KEYS];
    size_t places[PASS_BLOCK_KEYS];
    for (size_t end = first + count; first < end; first += PASS_BLOCK_KEYS) {
        size_t block = find_cells((const key *)from.keys, first, end, &routes->cells, found);
        IN_BATCHES(block, route_batch, found, &held, places);
        scatter_block((column_reader){from.keys, first, sizeof(key), false}, held.to.keys, places, block);
        WITH_VALUES(scatter_block, from.values, first, held.value_bytes, held.to.values, places, block);
    }
}

extern const stable_kernels KERNELS;
const stable_kernels KERNELS = {find_trend, find_bounds, count_cells, scatter, sort_leaf};

#endif
