/* Sorts up to 16 vectors in registers.
 *
 * The vectors are the rows of a matrix that is sorted down its columns, so that most comparisons are between whole
 * rows and need no shuffle. Each column is sorted, bitonic merges join 2, 4, ... columns, and a transposition puts the
 * result in memory order. Every loop here has constant bounds and unrolls completely. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_NETWORK_H
#define CLEAT_SORT_HOST_TEMPLATE_NETWORK_H

#include "sort/host/template/vector.h"

enum { MAX_ROWS = 16, NETWORK_KEYS = MAX_ROWS * LANES, LANE_BITS = __builtin_ctz(LANES) };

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

/* Batcher's odd-even merge of the two sorted halves of 2^(`level` + 1) rows. */
INLINE void merge_rows(vec *row, int level, matrix shape) {
    int rows = 2 << level;
    UNROLLED
    for (int step = 0; step <= level; step++) {
        int distance = 1 << (level - step);
        UNROLLED
        for (int i = 0; i < rows - distance; i++) {
            if (!(i & distance) == (step == 0))
                order_rows(&row[i], &row[i + distance], shape);
        }
    }
}

/* Depth first, since AVX2 has too few registers for all the rows. */
INLINE void sort_columns(vec *row, matrix shape) {
    int rows = 1 << shape.row_bits;
    UNROLLED
    for (int end = 2; end <= rows; end += 2) {
        UNROLLED
        for (int level = 0; level < shape.row_bits; level++) {
            if (end % (2 << level) == 0)
                merge_rows(row + end - (2 << level), level, shape);
        }
    }
}

/* The steps of a bitonic merge that compare whole rows, eight rows at a time for the same reason. */
INLINE void clean_columns(vec *row, matrix shape) {
    int rows = 1 << shape.row_bits;
    UNROLLED
    for (int first = 0; first < rows; first += 8) {
        UNROLLED
        for (int bit = shape.row_bits - 1; bit >= 0; bit--) {
            UNROLLED
            for (int i = first; i < first + 8; i++) {
                if (i < rows && !(i >> bit & 1))
                    order_rows(&row[i], &row[i + (1 << bit)], shape);
            }
        }
    }
}

#if LANES > 1
/* Merges each two neighbouring groups of 2^`group_bits` columns. */
INLINE void merge_columns(vec *row, matrix shape, int group_bits) {
    int rows = 1 << shape.row_bits;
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
    clean_columns(row, shape);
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

INLINE void sort_matrix(vec *row, matrix shape) {
    sort_columns(row, shape);
#if LANES > 1
    UNROLLED
    for (int bit = 0; bit < LANE_BITS; bit++)
        merge_columns(row, shape, bit);
    transpose(row, shape.row_bits);
#endif
}

#endif
