/* Ranges with few different keys are finished by counting each, and writing it out that many times.
 * A sample cannot show rare keys, so a count makes room for some strays. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_TALLY_H
#define CLEAT_SORT_HOST_TEMPLATE_TALLY_H

#include "sort/host/template/vector.h"

enum { TALLY_VALUES = 8, KEYS_PER_STRAY = 32, TALLY_BLOCK_KEYS = 4096 / sizeof(key), HISTOGRAM_BINS = 2048 };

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

/* A few ranks, which ascend, and how many copies of each have been taken out of a range. */
typedef struct tally {
    size_t distinct;
    key ranks[TALLY_VALUES + 1];
    size_t totals[TALLY_VALUES];
    size_t strays; /* the other keys, which gather at the front */
} tally;

/* Moves the keys that are none of the values to `to`, which is no later than `keys`. */
static void keep_strays(const key *keys, size_t count, const key values[TALLY_VALUES], key *to) {
    uint8_t known[TALLY_BLOCK_KEYS];
    for (size_t i = 0; i < count; i++) {
        key matches = 0;
        UNROLLED
        for (size_t value = 0; value < TALLY_VALUES; value++)
            matches |= keys[i] == values[value] ? -1 : 0;
        known[i] = (uint8_t)matches;
    }
    for (const uint8_t *stray = known; (stray = memchr(stray, 0, (size_t)(known + count - stray))); stray++)
        *to++ = keys[stray - known];
}

/* Takes the tally's ranks out of the range. If the strays prove many, puts them back, and returns false. */
NOINLINE bool take_tally(key *keys, const key_range *range, tally *counted, key_order order) {
    key values[TALLY_VALUES];
    for (size_t i = 0; i < TALLY_VALUES; i++) {
        key rank = counted->ranks[cleat_min(i, counted->distinct - 1)];
        values[i] = range->raw ? key_of(rank, order) : rank;
    }
    for (size_t done = 0; done < range->count;) {
        size_t block = cleat_min(TALLY_BLOCK_KEYS, range->count - done);
        size_t strays = block;
        for (size_t i = 0; i < counted->distinct; i++) {
            size_t equal = count_equal(keys + done, block, values[i]);
            counted->totals[i] += equal;
            strays -= equal;
        }
        if (strays)
            keep_strays(keys + done, block, values, keys + counted->strays);
        counted->strays += strays;
        done += block;
        if (counted->strays > done / KEYS_PER_STRAY) {
            key *emptied = keys + counted->strays;
            for (size_t i = 0; i < counted->distinct; emptied += counted->totals[i++])
                fill(emptied, counted->totals[i], values[i]);
            return false;
        }
    }
    return true;
}

/* Writes the counted keys among the strays, which are sorted keys by now. */
NOINLINE void write_tally(key *keys, size_t count, const tally *counted, key_order order) {
    size_t strays = counted->strays;
    for (size_t i = counted->distinct; i-- > 0;) {
        while (strays && rank_of(keys[strays - 1], order) > counted->ranks[i])
            keys[--count] = keys[--strays];
        count -= counted->totals[i];
        fill(keys + count, counted->totals[i], key_of(counted->ranks[i], order));
    }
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
