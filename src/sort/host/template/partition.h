/* Moves the ranks below a pivot to the front, and the others to the back: into a second buffer, or in place. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_PARTITION_H
#define CLEAT_SORT_HOST_TEMPLATE_PARTITION_H

#include "sort/host/template/vector.h"

enum {
    BATCH_VECTORS = 8, /* loaded before any is stored, so that no load waits to learn where those stores go */
    BATCH_KEYS = BATCH_VECTORS * LANES,
    BLOCK_KEYS = 1024 / sizeof(key), /* read from one end before choosing an end again, which is unpredictable */
    PREFETCH_KEYS = 2 * BLOCK_KEYS
};

/* The room between the two sides. It shrinks by a known amount at each step, so only `front` depends on the keys. */
typedef struct gap {
    key *front;
    size_t keys;
} gap;

INLINE void place(gap *into, vec ranks, vec pivot, size_t skipped) {
    into->front += store_split(ranks, pivot, skipped, into->front, into->front + into->keys);
    into->keys -= LANES - skipped;
}

INLINE void place_batch(gap *into, const key *from, vec pivot, bool raw, key_order order) {
    vec batch[BATCH_VECTORS];
    UNROLLED
    for (size_t i = 0; i < BATCH_VECTORS; i++)
        batch[i] = load(from + i * LANES);
    UNROLLED
    for (size_t i = 0; i < BATCH_VECTORS; i++)
        place(into, raw ? ranks_of(batch[i], order) : batch[i], pivot, 0);
}

/* Takes two vectors or more. The odd keys go first, which leaves a gap of whole vectors, as store_split needs. */
NOINLINE size_t partition_into(const key *from, key *to, size_t count, key pivot) {
    vec pivots = splat(pivot);
    gap into = {to, count};
    place(&into, load(from + count - LANES), pivots, LANES - count % LANES);
    for (; into.keys >= BATCH_KEYS; from += BATCH_KEYS)
        place_batch(&into, from, pivots, false, (key_order){0});
    for (; into.keys; from += LANES)
        place(&into, load(from), pivots, 0);
    return (size_t)(into.front - to);
}

/* Takes a vector or more. */
NOINLINE void make_ranks(key *keys, size_t count, const key_order *order) {
    key_order held = *order;
    vec last = ranks_of(load(keys + count - LANES), held);
    for (size_t i = 0; i + LANES < count; i += LANES)
        store(keys + i, ranks_of(load(keys + i), held));
    store(keys + count - LANES, last);
}

/* Setting a block aside from each end makes room for two. Reading from the end with less room then leaves the other
 * enough for a whole block. What was set aside fills the last gap. */
INLINE size_t partition_blocks(key *keys, size_t count, key pivot, bool raw, key_order order, key *aside) {
    size_t head = BLOCK_KEYS + -(uintptr_t)keys / sizeof(key) % LINE_KEYS;
    size_t tail = BLOCK_KEYS + (count - head) % BLOCK_KEYS;
    const key *unread = keys + head;
    const key *unread_end = keys + count - tail;
    memcpy(aside, keys, head * sizeof(key));
    memcpy(aside + head, unread_end, tail * sizeof(key));

    vec pivots = splat(pivot);
    gap into = {keys, count};
    while (unread != unread_end) {
        bool at_front = unread - into.front <= BLOCK_KEYS;
        const key *from = at_front ? unread : unread_end - BATCH_KEYS;
        ptrdiff_t stride = at_front ? BATCH_KEYS : -BATCH_KEYS;
        ptrdiff_t ahead = unread_end - unread < PREFETCH_KEYS + BLOCK_KEYS ? 0 : stride * (PREFETCH_KEYS / BATCH_KEYS);
        unread += at_front ? BLOCK_KEYS : 0;
        unread_end -= at_front ? 0 : BLOCK_KEYS;
#pragma GCC unroll 1
        for (size_t batch = 0; batch < BLOCK_KEYS / BATCH_KEYS; batch++, from += stride) {
            prefetch(from + ahead, BATCH_KEYS);
            place_batch(&into, from, pivots, raw, order);
        }
    }
    if (raw)
        make_ranks(aside, into.keys, &order);
    return (size_t)(into.front - keys) + partition_into(aside, into.front, into.keys, pivot);
}

enum { IN_PLACE_MIN_KEYS = 3 * BLOCK_KEYS + LINE_KEYS };

static size_t partition_in_place(void *keys, const key_range *range, int64_t pivot, const key_order *order) {
    _Alignas(64) key aside[IN_PLACE_MIN_KEYS];
    key *first = (key *)keys + range->first;
    return range->raw ? partition_blocks(first, range->count, (key)pivot, true, *order, aside)
                      : partition_blocks(first, range->count, (key)pivot, false, *order, aside);
}

#endif
