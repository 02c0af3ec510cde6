/* Quicksort for ranges that fit the first-level cache. Ranks go back and forth between the array and a scratch buffer,
 * since a partition into a second buffer has nothing to set up. Networks write the finished keys to the array. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_SMALL_SORT_H
#define CLEAT_SORT_HOST_TEMPLATE_SMALL_SORT_H

#include "sort/host/template/partition.h"
#include "sort/host/template/short_sort.h"
#include "sort/host/template/tally.h"

enum { SMALL_KEYS = 16384 / sizeof(key), LEAF_TARGET_KEYS = NETWORK_KEYS * 15 / 16 };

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
        if (range->count <= NETWORK_KEYS) {
            finish_short(ranks, result, range, order);
            return;
        }
        if (!range->patience)
            tighten_bounds(ranks, range);
        key pivot = !range->patience ? halfway(range)
                    : range->even    ? computed_pivot(range)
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
    if (range->raw && range->count <= NETWORK_KEYS) {
        sort_short(keys, keys, range->count, true, order);
        return;
    }
    if (range->raw)
        make_ranks(keys, range->count, order);
    range->first = 0;
    sort_between(keys, scratch, keys, range, order);
}

#endif
