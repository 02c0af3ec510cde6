/* The sort of 32- and 64-bit keys: quicksort in place, down to ranges that small_sort.h takes.
 *
 * The first partition turns keys into ranks, and whatever finishes a range turns them back. Each range carries bounds
 * on its ranks, which show when all are equal or few enough to count. They also bound the time: once a range has been
 * split 2 log n times its pivots halve the bounds, which ends within KEY_BITS more splits whatever the keys.
 * A recursive call gets at most three quarters of the keys, so the stack is O(log n) calls deep. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_QUICKSORT_H
#define CLEAT_SORT_HOST_TEMPLATE_QUICKSORT_H

#include "sort/host/template/runs.h"
#include "sort/host/template/small_sort.h"

enum { MIN_SAMPLE_KEYS = 32, MAX_SAMPLE_KEYS = 256, KEYS_PER_SAMPLE = 2048 };

/* Up to here a network takes little longer than a look for a run. */
enum { GLANCED_MIN_KEYS = 4 * LANES };

_Static_assert((size_t)IN_PLACE_MIN_KEYS <= SMALL_KEYS && (size_t)SMALL_KEYS < SHARED_RANGE_MIN_KEYS,
               "every range must suit one of the two partitions");

typedef struct sample {
    size_t count;
    key ranks[MAX_SAMPLE_KEYS]; /* ascending */
} sample;

/* One rank from each of several equal stretches, at offsets that no period in the keys can follow. */
static void take_sample(const key *keys, const key_range *range, const key_order *order, sample *taken) {
    size_t count = MIN_SAMPLE_KEYS;
    while (count < MAX_SAMPLE_KEYS && 2 * count * KEYS_PER_SAMPLE <= range->count)
        count *= 2;
    size_t stride = range->count / count;
    uint64_t reach = cleat_min(stride, UINT32_MAX);
    uint64_t random = (uintptr_t)keys ^ range->count;
    for (size_t i = 0; i < count; i++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        taken->ranks[i] = keys[i * stride + ((random >> 32) * reach >> 32)];
    }
    if (range->raw)
        make_ranks(taken->ranks, count, order);
    taken->count = count;
    key_range drawn = {.count = count, .low = range->low, .high = range->high, .patience = range->patience};
    sort_small(taken->ranks, &drawn, &(key_order){0});
}

/* Splits just before or just after the copies of the median, whichever is nearer the middle. */
static key median_pivot(const sample *taken, const key_range *range) {
    size_t middle = taken->count / 2;
    key median = taken->ranks[middle];
    size_t start = middle;
    size_t end = middle;
    while (start > 0 && taken->ranks[start - 1] == median)
        start--;
    while (end < taken->count && taken->ranks[end] == median)
        end++;
    return median == range->low || end - middle < middle - start ? median + 1 : median;
}

/* Copies out the different ranks, unless there are more than TALLY_VALUES; returns how many there are. */
static size_t distinct_ranks(const sample *taken, key ranks[TALLY_VALUES + 1]) {
    size_t distinct = 1;
    ranks[0] = taken->ranks[0];
    for (size_t i = 1; i < taken->count; i++) {
        ranks[cleat_min(distinct, TALLY_VALUES)] = taken->ranks[i];
        distinct += taken->ranks[i] != taken->ranks[i - 1];
    }
    return distinct;
}

static void quicksort(void *keys, key_range *range, const key_order *order);

static bool finish_by_tally(key *keys, const key_range *range, tally *counted, const key_order *order) {
    if (!take_tally(keys, range, counted, *order))
        return false;
    key_range strays = {0, counted->strays, range->low, range->high, range->patience, range->raw, false};
    quicksort(keys, &strays, order);
    write_tally(keys, range->count, counted, *order);
    return true;
}

/* Finds a pivot, and the ranks for a tally. Returns whether a histogram may suit. */
NOINLINE bool study_sample(const key *keys, key_range *range, const key_order *order, tally *counted, key *pivot) {
    sample taken;
    take_sample(keys, range, order, &taken);
    counted->distinct = distinct_ranks(&taken, counted->ranks);
    *pivot = median_pivot(&taken, range);
    range->even = counted->distinct == taken.count && is_near_halfway(range, *pivot);
    ukey sampled_span = (ukey)taken.ranks[taken.count - 1] - (ukey)taken.ranks[0];
    return !range->raw && suits_histogram(range->count, sampled_span);
}

/* Finishes the range if its sample shows a way to count it. Otherwise finds a pivot, and returns false. */
NOINLINE bool finish_from_sample(key *keys, key_range *range, const key_order *order, key *pivot) {
    tally counted = {0};
    bool narrow = study_sample(keys, range, order, &counted, pivot);
    if (counted.distinct <= TALLY_VALUES)
        return finish_by_tally(keys, range, &counted, order);
    if (narrow && !suits_histogram(range->count, span_of(range)))
        tighten_bounds(keys, range);
    if (!narrow || !suits_histogram(range->count, span_of(range)))
        return false;
    finish_by_histogram(keys, range, *order);
    return true;
}

static bool step(void *array, key_range *range, key_range *side, const key_order *order) {
    key *keys = (key *)array + range->first;
    if (range->low == range->high) {
        if (!keys_are_ranks(order))
            fill(keys, range->count, key_of((key)range->low, *order));
        return false;
    }
    key pivot = halfway(range);
    bool computed = range->even && !suits_histogram(range->count, span_of(range));
    if (range->patience && !computed && finish_from_sample(keys, range, order, &pivot))
        return false;
    size_t below = partition_in_place(array, range, pivot, order);
    range->even &= is_balanced(below, range->count);
    *side = split_range(range, pivot, below);
    return true;
}

static void quicksort(void *keys, key_range *range, const key_order *order) {
    while (range->count > SMALL_KEYS) {
        key_range side;
        if (!step(keys, range, &side, order))
            return;
        quicksort(keys, &side, order);
    }
    sort_small((key *)keys + range->first, range, order);
}

static void sort_list(void *keys, size_t count, const key_order *order) {
    if (count > GLANCED_MIN_KEYS && finish_run(keys, count, order))
        return;
    if (count <= NETWORK_KEYS) {
        sort_short(keys, keys, count, !keys_are_ranks(order), order);
    } else {
        key_range range = whole_range(count, sizeof(key), order);
        quicksort(keys, &range, order);
    }
}

static int64_t choose_pivot(const void *keys, const key_range *range, const key_order *order) {
    sample taken;
    take_sample((const key *)keys + range->first, range, order, &taken);
    return median_pivot(&taken, range);
}

extern const wide_kernels KERNELS;
const wide_kernels KERNELS = {sizeof(key), finish_run, quicksort, sort_list, step, choose_pivot, partition_in_place};

#endif
