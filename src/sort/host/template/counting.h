/* The sort of 8- and 16-bit keys: count each value, then write it out that many times. Too few keys to pay for
 * visiting every value are widened to 32 bits and sorted as those. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_COUNTING_H
#define CLEAT_SORT_HOST_TEMPLATE_COUNTING_H

#include <stdlib.h>

#include "base/memory.h"
#include "base/threads.h"
#include "sort/host/template/runs.h"

enum {
    VALUES = 1 << KEY_BITS,
    WIDENED_MAX_KEYS = KEY_BITS == 8 ? 512 : 48 << 10,
    WIDENED_STACK_KEYS = 1024,
    /* Tables that take turns, since an increment must wait for the previous one of its counter. */
    WAYS = KEY_BITS == 8 ? 4 : 1,
    /* A part is what one thread counts, into tables of its own. */
    PART_MIN_KEYS = 1 << 19,
    SHARED_MAX_PARTS = 16,
    /* A band is the values that one thread writes out. */
    BANDS = KEY_BITS == 8 ? 16 : 64,
    BAND_VALUES = VALUES / BANDS,
    BURST_KEYS = 16 / sizeof(key)
};

typedef uint32_t table[VALUES];

typedef struct census {
    key *keys;
    size_t count, parts;
    ukey flip;     /* the keys in order are 0 ^ flip, 1 ^ flip, ... */
    table *tables; /* WAYS for each part, indexed by a key's bits; the first of them ends up with the part's sums */
    size_t band_starts[BANDS + 1];
} census;

static void count_part(void *context, size_t part) {
    const census *job = context;
    size_t share = job->count / job->parts;
    const key *keys = job->keys + part * share;
    size_t count = part + 1 < job->parts ? share : job->count - part * share;
    table *tables = job->tables + part * WAYS;
    size_t done = 0;
    for (; done + 8 <= count; done += 8) {
        ukey bits[8];
        UNROLLED
        for (size_t i = 0; i < 8; i++)
            bits[i] = (ukey)keys[done + i];
        UNROLLED
        for (size_t i = 0; i < 8; i++)
            tables[i % WAYS][bits[i]]++;
    }
    for (; done < count; done++)
        tables[0][(ukey)keys[done]]++;
    for (size_t way = 1; way < WAYS; way++)
        for (size_t value = 0; value < VALUES; value++)
            tables[0][value] += tables[way][value];
}

static void find_band_starts(census *job) {
    for (size_t band = 0; band < BANDS; band++) {
        size_t first = (band ^ job->flip / BAND_VALUES) * BAND_VALUES;
        size_t end = job->band_starts[band];
        for (size_t part = 0; part < job->parts; part++)
            for (size_t value = first; value < first + BAND_VALUES; value++)
                end += job->tables[part * WAYS][value];
        job->band_starts[band + 1] = end;
    }
}

/* Fills up to `end`, from the value at `place` in the order. `parts` is the job's, as a constant where it can be. */
INLINE void write_values(const census *job, size_t parts, size_t place, key *to, const key *end) {
    typedef ukey burst __attribute__((vector_size(BURST_KEYS * sizeof(key))));
    size_t flip = job->flip;
    table *tables = job->tables;
    for (burst places = (burst){0} + (ukey)place; to < end; place++, places += 1) {
        size_t total = 0;
        for (size_t part = 0; part < parts; part++)
            total += tables[part * WAYS][place ^ flip];
        /* Whole bursts spare a branch on each short count. The next values write over the excess. */
        burst copies = places ^ (ukey)flip;
        if (__builtin_expect((size_t)(end - to) >= total + BURST_KEYS, true)) {
            memcpy(to, &copies, sizeof copies);
            for (size_t i = BURST_KEYS; __builtin_expect(i < total, false); i += BURST_KEYS)
                memcpy(to + i, &copies, sizeof copies);
        } else {
            for (size_t i = 0; i < total; i++)
                to[i] = (key)(place ^ flip);
        }
        to += total;
    }
}

static void write_band(void *context, size_t band) {
    const census *job = context;
    const size_t *start = &job->band_starts[band];
    write_values(job, job->parts, band * BAND_VALUES, job->keys + start[0], job->keys + start[1]);
}

static bool sort_by_counting(key *keys, size_t count, key_order order, unsigned threads) {
    size_t parts = cleat_min(cleat_min(threads, SHARED_MAX_PARTS), count / PART_MIN_KEYS);
    threads = (unsigned)parts;
    /* No counter may overflow. */
    size_t fewest_parts = count / INT32_MAX + 1;
    parts = parts < fewest_parts ? fewest_parts : parts;
    census job = {.keys = keys, .count = count, .parts = parts, .flip = (ukey)(order.flip ^ VALUES / 2)};
    job.tables = cleat_allocate_zeroed(parts * WAYS, sizeof(table));
    if (!job.tables)
        return false;
    cleat_parallel_for(threads, parts, count_part, &job);
    if (parts > 1) {
        find_band_starts(&job);
        cleat_parallel_for(threads, BANDS, write_band, &job);
    } else {
        write_values(&job, 1, 0, keys, keys + count);
    }
    free(job.tables);
    return true;
}

static bool sort_widened(key *keys, size_t count, key_order order, const wide_kernels *widened) {
    int32_t on_stack[WIDENED_STACK_KEYS];
    int32_t *ranks = count <= WIDENED_STACK_KEYS ? on_stack : cleat_allocate(count * sizeof *ranks);
    if (!ranks)
        return false;
    key flip = (key)order.flip;
    for (size_t i = 0; i < count; i++)
        ranks[i] = keys[i] ^ flip;
    key_order as_they_are = {0};
    key_range range = whole_range(count, sizeof(key), &as_they_are);
    widened->sort(ranks, &range, &as_they_are);
    for (size_t i = 0; i < count; i++)
        keys[i] = (key)(ranks[i] ^ flip);
    if (ranks != on_stack)
        free(ranks);
    return true;
}

/* Splits on one `bit` after another, until the pieces fit the stack. */
static void sort_without_heap(key *keys, size_t count, key_order order, const wide_kernels *widened, unsigned bit) {
    if (count <= WIDENED_STACK_KEYS) {
        sort_widened(keys, count, order, widened);
    } else if (bit) {
        size_t below = 0;
        for (size_t i = 0; i < count; i++) {
            key held = keys[i];
            keys[i] = keys[below];
            keys[below] = held;
            below += !(((ukey)held ^ order.flip ^ VALUES / 2) & bit);
        }
        sort_without_heap(keys, below, order, widened, bit / 2);
        sort_without_heap(keys + below, count - below, order, widened, bit / 2);
    }
}

static void sort_narrow(void *keys, size_t count, const key_order *order, const wide_kernels *widened,
                        unsigned threads) {
    if (!(count <= WIDENED_MAX_KEYS ? sort_widened(keys, count, *order, widened)
                                    : sort_by_counting(keys, count, *order, threads)))
        sort_without_heap(keys, count, *order, widened, VALUES / 2);
}

extern const narrow_kernels KERNELS;
const narrow_kernels KERNELS = {finish_run, sort_narrow};

#endif
