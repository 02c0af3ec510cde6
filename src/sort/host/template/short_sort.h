/* Sorts up to NETWORK_KEYS keys with the smallest network that holds them, converting them as they come and go. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_SHORT_SORT_H
#define CLEAT_SORT_HOST_TEMPLATE_SHORT_SORT_H

#include "sort/host/template/network.h"

/* GCC would hoist what the ways to load and store have in common, and then spill it. */
#ifdef __clang__
#define NETWORK NOINLINE
#else
#define NETWORK NOINLINE __attribute__((optimize("no-tree-pre", "no-code-hoisting")))
#endif

#define HIGHEST_RANK ((ukey)-1 / 2)

/* Where doubles order faster, ranks that lie within DOUBLES_SPAN are shifted to the positive normal ones. */
#ifdef ORDERS_DOUBLES
#define DOUBLES_LOW  ((ukey)0x0010000000000000)
#define DOUBLES_HIGH ((ukey)0x7fefffffffffffff)
#define DOUBLES_SPAN (DOUBLES_HIGH - DOUBLES_LOW)
#endif

/* What goes in is keys if `raw`, and otherwise ranks. `shift` is added to the ranks while they are in the rows. */
typedef struct network_coding {
    const key_order *order;
    bool raw;
    ukey shift, padding;
} network_coding;

/* `count` fills at least half of the rows. A row that would pass the end is moved back to end there, so nothing
 * outside the keys is touched: on the way in its repeated lanes become padding, and on the way out they are written
 * over by the rows before it. */
INLINE size_t row_start(int index, int rows, size_t count) {
    size_t start = (size_t)index * LANES;
    return index < rows / 2 ? start : cleat_min(start, count - LANES);
}

INLINE void load_rows(vec *row, int rows, const key *from, size_t count, key_order order, network_coding coding) {
    UNROLLED
    for (int i = 0; i < rows; i++) {
        size_t start = row_start(i, rows, count);
        row[i] = ranks_of(load(from + start), order) + splat(coding.shift);
        if (i >= rows / 2) {
            vec repeated = sign_mask(lane_numbers() - splat((size_t)i * LANES - start));
            row[i] = (row[i] & ~repeated) | (splat(coding.padding) & repeated);
        }
    }
}

INLINE void store_rows(const vec *row, int row_bits, key *to, size_t count, key_order order) {
    int rows = 1 << row_bits;
    UNROLLED
    for (int i = rows - 1; i >= 0; i--) {
        size_t start = row_start(i, rows, count);
        vec keys = keys_of(row[row_at(i, row_bits)], order);
        store(to + start, i < rows / 2 ? keys : slide_up(keys, (size_t)i * LANES - start));
    }
}

INLINE void sort_rows(const key *from, key *to, size_t count, network_coding coding, matrix shape) {
    vec row[MAX_ROWS];
    if (coding.raw)
        load_rows(row, 1 << shape.row_bits, from, count, *coding.order, coding);
    else
        load_rows(row, 1 << shape.row_bits, from, count, (key_order){0}, coding);
    sort_matrix(row, shape);
    key_order order = *coding.order;
    order.rotation -= coding.shift;
    if (order.negative_flip)
        store_rows(row, shape.row_bits, to, count, order);
    else
        store_rows(row, shape.row_bits, to, count, (key_order){0, order.flip, order.rotation});
}

INLINE void sort_fewest_rows(const key *from, key *to, size_t count, network_coding coding, bool doubles) {
    if (count > NETWORK_KEYS / 2)
        sort_rows(from, to, count, coding, (matrix){4, doubles});
    else if (count > NETWORK_KEYS / 4)
        sort_rows(from, to, count, coding, (matrix){3, doubles});
    else if (count > NETWORK_KEYS / 8)
        sort_rows(from, to, count, coding, (matrix){2, doubles});
    else
        sort_rows(from, to, count, coding, (matrix){1, doubles});
}

/* Takes LANES to NETWORK_KEYS ranks, or keys if `raw`, and writes keys. `from` may be `to`. */
NETWORK void sort_by_network(const key *from, key *to, size_t count, bool raw, const key_order *order) {
    sort_fewest_rows(from, to, count, (network_coding){order, raw, 0, HIGHEST_RANK}, false);
}

#ifdef ORDERS_DOUBLES
/* The same, for ranks from `low` to at most DOUBLES_SPAN above it. */
NETWORK void sort_as_doubles(const key *from, key *to, size_t count, key low, const key_order *order) {
    sort_fewest_rows(from, to, count, (network_coding){order, false, DOUBLES_LOW - (ukey)low, DOUBLES_HIGH}, true);
}
#endif

enum { SCALAR_MAX_KEYS = 3 };

/* An insertion sort without a branch on the keys, which unrolls for a constant count. */
INLINE void sort_exactly(const key *from, key *to, size_t count, key_order entry, key_order exit) {
    key ranks[SCALAR_MAX_KEYS];
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        key rising = rank_of(from[i], entry);
        UNROLLED
        for (size_t j = 0; j < i; j++) {
            key lower = min_key(ranks[j], rising);
            rising = max_key(ranks[j], rising);
            ranks[j] = lower;
        }
        ranks[i] = rising;
    }
    UNROLLED
    for (size_t i = 0; i < count; i++)
        to[i] = key_of(ranks[i], exit);
}

/* Takes less than a vector. */
NOINLINE void sort_few(const key *from, key *to, size_t count, bool raw, const key_order *order) {
    key_order entry = raw ? *order : (key_order){0};
    UNROLLED
    for (size_t known = 1; known <= SCALAR_MAX_KEYS; known++) {
        if (count == known && known < LANES) {
            sort_exactly(from, to, known, entry, *order);
            return;
        }
    }
#if LANES > 4
    if (count) {
        vec ranks = ranks_of(load_first(from, count), entry);
        vec used = sign_mask(lane_numbers() - splat(count));
        store_first(to, keys_of(sort_lanes((ranks & used) | (splat(HIGHEST_RANK) & ~used)), *order), count);
    }
#endif
}

/* Takes up to NETWORK_KEYS ranks, or keys if `raw`, and writes keys. */
INLINE void sort_short(const key *from, key *to, size_t count, bool raw, const key_order *order) {
    if (count < LANES)
        sort_few(from, to, count, raw, order);
    else
        sort_by_network(from, to, count, raw, order);
}

INLINE void finish_short(const key *ranks, key *to, const key_range *range, const key_order *order) {
#ifdef ORDERS_DOUBLES
    if (range->count >= LANES && span_of(range) <= DOUBLES_SPAN) {
        sort_as_doubles(ranks, to, range->count, (key)range->low, order);
        return;
    }
#endif
    sort_short(ranks, to, range->count, false, order);
}

#endif
