/* The passes of the stable sort over many keys. Each works out the cells of a block of keys in a loop that the compiler
 * vectorises, which leaves little for the loop that must take one key at a time. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_STABLE_H
#define CLEAT_SORT_HOST_TEMPLATE_STABLE_H

#include "sort/host/template/leaf.h"

enum { PASS_BLOCK_KEYS = 256, PASS_PREFETCH_KEYS = 2048 / sizeof(key) };

/* Calls step(at, n, ...) over `count` items, with n constant. A step reads all its addresses before it writes: where
 * speculative store bypass is off, as in many clouds, a load waits until every store before it knows its address. */
enum { BATCH = 8 };
#define IN_BATCHES(count, step, ...)                                                                                   \
    do {                                                                                                               \
        size_t at_ = 0;                                                                                                \
        for (; at_ + BATCH <= (count); at_ += BATCH)                                                                   \
            step(at_, BATCH, __VA_ARGS__);                                                                             \
        for (; at_ < (count); at_++)                                                                                   \
            step(at_, 1, __VA_ARGS__);                                                                                 \
    } while (0)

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

static int64_t find_rank(const void *keys, size_t place, const key_order *order) {
    return stable_rank(((const key *)keys)[place], *order);
}

static size_t find_fall(const void *array, size_t first, size_t end, const key_order *order) {
    enum { STEP_KEYS = 32 };
    const key *keys = array;
    key_order held = *order;
    for (; end - first > STEP_KEYS + PASS_PREFETCH_KEYS; first += STEP_KEYS) {
        prefetch(keys + first + PASS_PREFETCH_KEYS, STEP_KEYS);
        if (!keeps_trend(keys + first, STEP_KEYS + 1, held, false))
            break;
    }
    for (size_t place = first + 1; place < end; place++)
        if (stable_rank(keys[place], held) < stable_rank(keys[place - 1], held))
            return place;
    return end;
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

/* Keys that are nearly in order come in long runs of one cell, whose increments would each wait for the last. */
INLINE bool is_one_cell(const uint32_t *found, size_t count) {
    typedef uint64_t __attribute__((aligned(sizeof *found), may_alias)) pair;
    uint64_t differences = 0;
    UNROLLED
    for (size_t i = 0; i + 1 < count; i += 2)
        differences |= *(const pair *)(found + i) ^ found[0] * 0x100000001u;
    return !differences;
}

INLINE void count_batch(size_t at, size_t count, const uint32_t *found, size_t *totals) {
    if (is_one_cell(found + at, count)) {
        totals[found[at]] += count;
        return;
    }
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

INLINE void move_record(const key *keys, column_reader values, size_t index, columns to, size_t place) {
    ((key *)to.keys)[place] = keys[index];
    read_item(to.values + place * values.bytes, values, index);
}

/* The processor's own prefetcher cannot follow hundreds of buckets. */
INLINE void prefetch_after(columns to, size_t place, size_t value_bytes) {
    __builtin_prefetch((const void *)((uintptr_t)to.keys + place * sizeof(key) + 64), 1);
    __builtin_prefetch((const void *)((uintptr_t)to.values + place * value_bytes + 64), 1);
}

INLINE void scatter_batch(size_t at, size_t count, const key *keys, column_reader values, const uint32_t *found,
                          routing routes) {
    if (is_one_cell(found + at, count)) {
        size_t end = routes.next[routes.bucket_of[found[at]]] += count;
        UNROLLED
        for (size_t i = 0; i < count; i++)
            move_record(keys, values, at + i, routes.to, end - count + i);
        prefetch_after(routes.to, end, values.bytes);
        return;
    }
    size_t places[BATCH];
    UNROLLED
    for (size_t i = 0; i < count; i++)
        places[i] = routes.bucket_of[found[at + i]];
    UNROLLED
    for (size_t i = 0; i < count; i++)
        places[i] = routes.next[places[i]]++;
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        move_record(keys, values, at + i, routes.to, places[i]);
        prefetch_after(routes.to, places[i], values.bytes);
    }
}

INLINE void scatter_block(column_reader values, const key *keys, size_t count, const uint32_t *found, routing routes) {
    IN_BATCHES(count, scatter_batch, keys, values, found, routes);
}

static void scatter(columns from, size_t first, size_t count, const routing *routes) {
    const key *keys = (const key *)from.keys;
    uint32_t found[PASS_BLOCK_KEYS];
    for (size_t end = first + count; first < end; first += PASS_BLOCK_KEYS) {
        size_t block = find_cells(keys, first, end, &routes->cells, found);
        WITH_VALUES(scatter_block, from.values, first, routes->value_bytes, keys + first, block, found, *routes);
    }
}

extern const stable_kernels KERNELS;
const stable_kernels KERNELS = {find_trend, find_rank, find_fall, find_bounds, count_cells, scatter, sort_leaf};

#endif
