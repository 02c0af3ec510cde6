/* Ranges with few different keys are finished by counting each, and writing it out that many times. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_TALLY_H
#define CLEAT_SORT_HOST_TEMPLATE_TALLY_H

#include "sort/host/template/vector.h"

enum { TALLY_VALUES = 8, TALLY_BLOCK_KEYS = 4096 / sizeof(key), HISTOGRAM_BINS = 2048 };

NOINLINE void fill(key *keys, size_t count, key value) {
    if (count < LANES) {
        for (size_t i = 0; i < count; i++)
            keys[i] = value;
        return;
    }
    for (size_t i = 0; i + LANES < count; i += LANES)
        store(keys + i, splat(value));
    store(keys + count - LANES, splat(value));
}

NOINLINE void tighten_bounds(const key *ranks, key_range *range) {
    key low = ranks[0];
    key high = ranks[0];
    for (size_t i = 0; i < range->count; i++) {
        low = min_key(low, ranks[i]);
        high = max_key(high, ranks[i]);
    }
    range->low = low;
    range->high = high;
}

INLINE size_t count_equal(const key *keys, size_t count, key value) {
    ukey equal = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        equal += keys[i] == value;
    return equal;
}

/* Finishes the range if it holds none but the `distinct` ranks, which ascend. Gives up, with nothing changed, at the
 * first block that holds another. */
NOINLINE bool finish_by_tally(key *keys, const key_range *range, const key *ranks, size_t distinct, key_order order) {
    size_t totals[TALLY_VALUES] = {0};
    for (size_t done = 0; done < range->count; done += TALLY_BLOCK_KEYS) {
        size_t block = cleat_min(TALLY_BLOCK_KEYS, range->count - done);
        size_t known = 0;
        for (size_t i = 0; i < distinct; i++) {
            size_t equal = count_equal(keys + done, block, range->raw ? key_of(ranks[i], order) : ranks[i]);
            totals[i] += equal;
            known += equal;
        }
        if (known != block)
            return false;
    }
    for (size_t i = 0; i < distinct; keys += totals[i++])
        fill(keys, totals[i], key_of(ranks[i], order));
    return true;
}

INLINE bool suits_histogram(size_t count, uint64_t span) {
    return span < HISTOGRAM_BINS && span < count / 8 && count <= UINT32_MAX;
}

/* Two sets of bins take turns, since an increment must wait for the previous one of its bin. */
NOINLINE void finish_by_histogram(key *ranks, const key_range *range, key_order order) {
    uint32_t bins[HISTOGRAM_BINS][2];
    size_t used = span_of(range) + 1;
    size_t count = range->count;
    key low = (key)range->low;
    memset(bins, 0, used * sizeof *bins);
    size_t done = 0;
    for (; done + 4 <= count; done += 4) {
        ukey bin[4];
        UNROLLED
        for (size_t i = 0; i < 4; i++)
            bin[i] = (ukey)(ranks[done + i] - low);
        UNROLLED
        for (size_t i = 0; i < 4; i++)
            bins[bin[i]][i % 2]++;
    }
    for (; done < count; done++)
        bins[ranks[done] - low][0]++;
    for (size_t bin = 0; bin < used; bin++) {
        size_t total = (size_t)bins[bin][0] + bins[bin][1];
        fill(ranks, total, key_of(low + (key)bin, order));
        ranks += total;
    }
}

#endif
