/* Quicksort for ranges that fit the first-level cache. Ranks go back and forth between the array and a scratch buffer,
 * since a partition into a second buffer has nothing to set up. Networks write the finished keys to the array. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_SMALL_SORT_H
#define CLEAT_SORT_HOST_TEMPLATE_SMALL_SORT_H

#include "sort/host/template/network.h"
#include "sort/host/template/partition.h"
#include "sort/host/template/tally.h"

enum { SMALL_KEYS = 16384 / sizeof(key), LEAF_TARGET_KEYS = NETWORK_KEYS * 15 / 16 };

NOINLINE void make_keys(key *ranks, size_t count, const key_order *order) {
    key_order held = *order;
    for (size_t i = 0; i < count; i++)
        ranks[i] = key_of(ranks[i], held);
}

NOINLINE void finish_by_insertion(const key *from, key *to, size_t count, const key_order *order) {
    for (size_t i = 0; i < count; i++) {
        key rank = from[i];
        size_t hole = i;
        for (; hole && rank < to[hole - 1]; hole--)
            to[hole] = to[hole - 1];
        to[hole] = rank;
    }
    make_keys(to, count, order);
}

INLINE bool is_too_wide(const key_range *range) {
    return span_of(range) > NETWORK_SPAN;
}

/* Among keys of one sign, key_of is an addition and a fixed flip, which the network does as it stores. */
INLINE void finish_by_network(const key *from, key *to, const key_range *range, const key_order *order) {
    key low = (key)range->low;
    key lowest = key_of(low, *order);
    key highest = key_of((key)range->high, *order);
    if (!order->negative_flip || ((lowest ^ highest) >= 0 && span_of(range) <= order->negative_flip)) {
        ukey flip = (ukey)order->flip ^ (lowest < 0 ? (ukey)order->negative_flip : 0);
        sort_by_network(from, to, range->count, low, (ukey)order->rotation, flip);
    } else {
        sort_by_network(from, to, range->count, low, 0, 0);
        make_keys(to, range->count, order);
    }
}

INLINE key halfway(const key_range *range) {
    return (key)((ukey)range->low + (ukey)(span_of(range) / 2) + 1);
}

INLINE bool is_near_halfway(const key_range *range, key rank) {
    uint64_t eighth = span_of(range) / 8;
    return (ukey)((ukey)rank - (ukey)range->low) - 3 * eighth < 2 * eighth;
}

/* Whether a computed pivot did well enough for the next to be computed too. */
INLINE bool is_balanced(size_t below, size_t count) {
    return cleat_min(below, count - below) > count / 4;
}

/* For even ranges. Shares the ranks out among as few networks as will hold them: a half-empty one takes as long. */
INLINE key computed_pivot(const key_range *range) {
    size_t leaves = (range->count + LEAF_TARGET_KEYS - 1) / LEAF_TARGET_KEYS;
    if (leaves % 2 == 0 || leaves > 16)
        return halfway(range);
    return (key)((ukey)range->low + (ukey)span_of(range) / (ukey)leaves * (ukey)(leaves / 2) + 1);
}

INLINE key median_of_three(key a, key b, key c) {
    return max_key(min_key(a, b), min_key(max_key(a, b), c));
}

/* A median of medians of nine ranks. Agreement among them hints at a range of one value, which tight bounds reveal. */
INLINE key sampled_pivot(const key *ranks, key_range *range) {
    size_t stride = range->count / 9;
    const key *sample = ranks + range->count / 18;
    key medians[3];
    UNROLLED
    for (size_t i = 0; i < 3; i++)
        medians[i] = median_of_three(sample[i * stride], sample[(i + 3) * stride], sample[(i + 6) * stride]);
    key median = median_of_three(medians[0], medians[1], medians[2]);
    if (medians[0] == medians[1] && medians[1] == medians[2])
        tighten_bounds(ranks, range);
    else
        range->even = is_near_halfway(range, median);
    return median == range->low && median < range->high ? median + 1 : median;
}

/* The ranks are in `from`, which is either `keys` or the scratch buffer; `spare` is the other. */
static void sort_between(key *from, key *spare, key *keys, key_range *range, const key_order *order) {
    for (;;) {
        const key *ranks = from + range->first;
        key *result = keys + range->first;
        if (range->count < (is_too_wide(range) ? 2 * LANES : LANES)) {
            finish_by_insertion(ranks, result, range->count, order);
            return;
        }
        if (is_too_wide(range) || !range->patience)
            tighten_bounds(ranks, range);
        if (range->count <= NETWORK_KEYS && !is_too_wide(range)) {
            finish_by_network(ranks, result, range, order);
            return;
        }

        key pivot = is_too_wide(range) || !range->patience ? halfway(range)
                    : range->even                          ? computed_pivot(range)
                                                           : sampled_pivot(ranks, range);
        if (range->low == range->high) {
            fill(result, range->count, key_of((key)range->low, *order));
            return;
        }
        size_t below = partition_into(ranks, spare + range->first, range->count, pivot);
        range->even &= is_balanced(below, range->count);

        key *emptied = from;
        from = spare;
        spare = emptied;
        key_range side = split_range(range, pivot, below);
        sort_between(from, spare, keys, &side, order);
    }
}

/* Finishes the `range->count` keys at `keys`, at most SMALL_KEYS. */
NOINLINE void sort_small(key *keys, key_range *range, const key_order *order) {
    _Alignas(64) key scratch[SMALL_KEYS];
    if (range->raw)
        make_ranks(keys, range->count, order);
    range->first = 0;
    sort_between(keys, scratch, keys, range, order);
}

#endif
