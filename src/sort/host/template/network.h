/* Sorts up to 16 vectors in registers.
 *
 * The vectors are the rows of a matrix that is sorted down its columns, so that most comparisons are between whole
 * rows and need no shuffle. Each column is sorted, bitonic merges join 2, 4, ... columns, and a transposition puts the
 * result in memory order. Every loop here has constant bounds and unrolls completely. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_NETWORK_H
#define CLEAT_SORT_HOST_TEMPLATE_NETWORK_H

#include "sort/host/template/vector.h"

enum { MAX_ROWS = 16, NETWORK_KEYS = MAX_ROWS * LANES, LANE_BITS = __builtin_ctz(LANES) };

/* Ranks are shifted into the values that order_lanes takes: NETWORK_SPAN of them from NETWORK_LOW. */
#ifdef ORDERS_AS_DOUBLES
#define NETWORK_SHIFTS true
#define NETWORK_LOW    ((ukey)0x0010000000000000)
#define NETWORK_SPAN   ((ukey)0x7fefffffffffffff - NETWORK_LOW)
#else
#define NETWORK_SHIFTS false
#define NETWORK_LOW    ((ukey)1 << (KEY_BITS - 1))
#define NETWORK_SPAN   ((ukey)-1)
#endif

/* A rank goes in as rank + `entry`, and comes out as (that + `exit`) ^ `flip`. */
typedef struct network_coding {
    ukey entry, exit, flip;
} network_coding;

/* Batcher's odd-even merge sort. */
INLINE void sort_columns(vec *row, int row_bits) {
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
                    order_lanes(&row[i], &row[i + distance]);
            }
        }
    }
}

#if LANES > 1
/* Merges each two neighbouring groups of 2^`group_bits` columns. */
INLINE void merge_columns(vec *row, int row_bits, int group_bits) {
    int rows = 1 << row_bits;
    int pairs = rows / 2;
    int group = 1 << group_bits;
    UNROLLED
    for (int i = 0; i < pairs; i++) {
        vec lower = row[i];
        vec higher = mirror_groups(row[rows - 1 - i], group);
        order_lanes(&lower, &higher);
        vec a = blend_groups(lower, higher, group);
        vec b = mirror_groups(blend_groups(higher, lower, group), group);
        UNROLLED
        for (int bit = group_bits - 1; bit >= 0; bit--) {
            exchange_groups(&a, &b, 1 << bit);
            order_lanes(&a, &b);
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
                order_lanes(&row[i], &row[i + (1 << bit)]);
        }
    }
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

/* `count` fills at least half of the rows. A row that would pass the end is moved back to end there, so nothing
 * outside the keys is touched: on the way in its repeated lanes become padding, and on the way out they are written
 * over by the rows before it. */
INLINE void sort_rows(const key *from, key *to, size_t count, network_coding coding, int row_bits) {
    int rows = 1 << row_bits;
    vec row[MAX_ROWS];
    UNROLLED
    for (int i = 0; i < rows; i++) {
        size_t start = (size_t)i * LANES;
        size_t moved = i < rows / 2 ? start : cleat_min(start, count - LANES);
        row[i] = load(from + moved) + splat(coding.entry);
        if (i >= rows / 2) {
            vec repeated = sign_mask(lane_numbers() - splat(start - moved));
            row[i] = (row[i] & ~repeated) | (splat(NETWORK_LOW + NETWORK_SPAN) & repeated);
        }
    }
    sort_columns(row, row_bits);
#if LANES > 1
    UNROLLED
    for (int bit = 0; bit < LANE_BITS; bit++)
        merge_columns(row, row_bits, bit);
    transpose(row, row_bits);
#endif
    UNROLLED
    for (int i = rows - 1; i >= 0; i--) {
        size_t start = (size_t)i * LANES;
        size_t moved = i < rows / 2 ? start : cleat_min(start, count - LANES);
        vec keys = (row[row_at(i, row_bits)] + splat(coding.exit)) ^ splat(coding.flip);
        store(to + moved, i < rows / 2 ? keys : slide_up(keys, start - moved));
    }
}

/* Takes LANES to NETWORK_KEYS ranks, none below `low` nor more than NETWORK_SPAN above it, and writes each as
 * (rank + `addend`) ^ `flip`. `from` may be `to`. */
NOINLINE void sort_by_network(const key *from, key *to, size_t count, key low, ukey addend, ukey flip) {
    ukey entry = NETWORK_SHIFTS ? NETWORK_LOW - (ukey)low : 0;
    network_coding coding = {entry, addend - entry, flip};
    if (count > NETWORK_KEYS / 2)
        sort_rows(from, to, count, coding, 4);
    else if (count > NETWORK_KEYS / 4)
        sort_rows(from, to, count, coding, 3);
    else if (count > NETWORK_KEYS / 8)
        sort_rows(from, to, count, coding, 2);
    else
        sort_rows(from, to, count, coding, 1);
}

#endif
