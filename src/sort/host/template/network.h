/* Sorts up to 16 vectors in registers.
 *
 * The vectors are the rows of a matrix that is sorted down its columns, so that most comparisons are between whole
 * rows and need no shuffle. Each column is sorted, bitonic merges join 2, 4, ... columns, and a transposition puts the
 * result in memory order. Every loop here has constant bounds and unrolls completely. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_NETWORK_H
#define CLEAT_SORT_HOST_TEMPLATE_NETWORK_H

#include "sort/host/template/vector.h"

enum { MAX_ROWS = 16, NETWORK_KEYS = MAX_ROWS * LANES, LANE_BITS = __builtin_ctz(LANES) };

/* Where doubles order faster, ranks that lie within DOUBLES_SPAN are shifted to the positive normal ones. */
#ifdef ORDERS_DOUBLES
#define DOUBLES_LOW  ((ukey)0x0010000000000000)
#define DOUBLES_HIGH ((ukey)0x7fefffffffffffff)
#define DOUBLES_SPAN (DOUBLES_HIGH - DOUBLES_LOW)
#endif

/* A network's size, and how it compares. Constant wherever it is used. */
typedef struct matrix {
    int row_bits;
    bool doubles;
} matrix;

INLINE void order_rows(vec *a, vec *b, matrix shape) {
#ifdef ORDERS_DOUBLES
    if (shape.doubles) {
        order_doubles(a, b);
        return;
    }
#endif
    (void)shape;
    order_lanes(a, b);
}

/* Batcher's odd-even merge sort. */
INLINE void sort_columns(vec *row, matrix shape) {
    int row_bits = shape.row_bits;
    int rows = 1 << row_bits;
    UNROLLED
    for (int level = 0; level < row_bits; level++) {
        UNROLLED
        for (int step = 0; step <= level; step++) {
            int distance = 1 << (level - step);
            UNROLLED
            for (int i = 0; i < rows; i++) {
                bool same_merge = i >> (level + 1) == (i + distance) >> (level + 1);
                if (same_merge && !(i & distance) == (step == 0))
                    order_rows(&row[i], &row[i + distance], shape);
            }
        }
    }
}

#if LANES > 1
/* Merges each two neighbouring groups of 2^`group_bits` columns. */
INLINE void merge_columns(vec *row, matrix shape, int group_bits) {
    int row_bits = shape.row_bits;
    int rows = 1 << row_bits;
    int pairs = rows / 2;
    int group = 1 << group_bits;
    UNROLLED
    for (int i = 0; i < pairs; i++) {
        vec lower = row[i];
        vec higher = mirror_groups(row[rows - 1 - i], group);
        order_rows(&lower, &higher, shape);
        vec a = blend_groups(lower, higher, group);
        vec b = mirror_groups(blend_groups(higher, lower, group), group);
        UNROLLED
        for (int bit = group_bits - 1; bit >= 0; bit--) {
            exchange_groups(&a, &b, 1 << bit);
            order_rows(&a, &b, shape);
            exchange_groups(&a, &b, 1 << bit);
        }
        row[i] = a;
        row[rows - 1 - i] = b;
    }
    UNROLLED
    for (int bit = row_bits - 1; bit >= 0; bit--) {
        UNROLLED
        for (int i = 0; i < rows; i++) {
            if (!(i >> bit & 1))
                order_rows(&row[i], &row[i + (1 << bit)], shape);
        }
    }
}

/* A bitonic sort across the lanes of one vector. */
INLINE vec sort_lanes(vec lanes) {
    UNROLLED
    for (int level = 0; level < LANE_BITS; level++) {
        UNROLLED
        for (int bit = level; bit >= 0; bit--) {
            vec others = mirror_groups(lanes, 1 << bit);
            if (bit > 0 && bit < level)
                others = mirror_groups(others, 1 << (bit - 1));
            order_lanes(&lanes, &others);
            lanes = blend_groups(lanes, others, 1 << bit);
        }
    }
    return lanes;
}

/* Trades each bit of the lane number for a bit of the row number. Rows end up in the order of row_at. */
INLINE void transpose(vec *row, int row_bits) {
    int rows = 1 << row_bits;
    UNROLLED
    for (int bit = 0; bit < LANE_BITS; bit++) {
        int distance = 1 << bit % row_bits;
        UNROLLED
        for (int i = 0; i < rows; i++) {
            if (!(i & distance))
                exchange_groups(&row[i], &row[i + distance], 1 << bit);
        }
    }
}
#endif

INLINE int row_at(int place, int row_bits) {
    int turn = LANE_BITS % row_bits;
    return (place << turn | place >> (row_bits - turn)) & ((1 << row_bits) - 1);
}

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
    sort_columns(row, shape);
#if LANES > 1
    UNROLLED
    for (int bit = 0; bit < LANE_BITS; bit++)
        merge_columns(row, shape, bit);
    transpose(row, shape.row_bits);
#endif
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
NOINLINE void sort_by_network(const key *from, key *to, size_t count, bool raw, const key_order *order) {
    sort_fewest_rows(from, to, count, (network_coding){order, raw, 0, (ukey)-1 / 2}, false);
}

#ifdef ORDERS_DOUBLES
/* The same, for ranks from `low` to at most DOUBLES_SPAN above it. */
NOINLINE void sort_as_doubles(const key *from, key *to, size_t count, key low, const key_order *order) {
    sort_fewest_rows(from, to, count, (network_coding){order, false, DOUBLES_LOW - (ukey)low, DOUBLES_HIGH}, true);
}
#endif

#endif
