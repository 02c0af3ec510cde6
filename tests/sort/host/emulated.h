/* A vector layer of 64 bytes in plain C, so that the template's code for AVX-512's lane counts runs on any machine.
 * Where the layer's contract allows anything, this one writes junk. */
#ifndef CLEAT_TESTS_SORT_HOST_EMULATED_H
#define CLEAT_TESTS_SORT_HOST_EMULATED_H

#include <stdlib.h>

#define LANES (512 / KEY_BITS)
#include "sort/host/template/vector.h"

enum { JUNK = 0x5c5c5c5c };

/* Out of line, as the networks would otherwise repeat these loops thousands of times. */

NOINLINE size_t split_lanes(const key *lanes, key pivot, size_t skipped, key *front, key *back) {
    key others[LANES];
    size_t below = 0;
    for (size_t i = 0; i < LANES; i++)
        front[i] = (back - LANES)[i] = JUNK;
    for (size_t i = 0; i < LANES; i++) {
        if (i >= skipped && lanes[i] < pivot)
            front[below++] = lanes[i];
        else
            others[i - below] = lanes[i];
    }
    memcpy(back - LANES + below, others, (LANES - below) * sizeof(key));
    return below;
}

NOINLINE void order_each(key *a, key *b, bool doubles) {
    for (size_t i = 0; i < LANES; i++) {
        int64_t exponents[] = {(int64_t)a[i] >> 52, (int64_t)b[i] >> 52};
        if (doubles && (exponents[0] < 1 || exponents[1] < 1 || exponents[0] > 0x7fe || exponents[1] > 0x7fe))
            abort();
        key lower = min_key(a[i], b[i]);
        b[i] = max_key(a[i], b[i]);
        a[i] = lower;
    }
}

NOINLINE void slide(key *lanes, size_t distance) {
    for (size_t i = LANES; i-- > 0;)
        lanes[i] = i < distance ? JUNK : lanes[i - distance];
}

/* Swaps a[i] and b[i ^ `flip`], for each lane i of an odd group. */
NOINLINE void swap_odd_groups(key *a, key *b, int group, int flip) {
    for (int i = group; i < LANES; i = (i + 1) | group) {
        key held = a[i];
        a[i] = b[i ^ flip];
        b[i ^ flip] = held;
    }
}

INLINE size_t store_split(vec lanes, vec pivot, size_t skipped, key *front, key *back) {
    return split_lanes((key *)&lanes, (key)pivot[0], skipped, front, back);
}

INLINE void order_lanes(vec *a, vec *b) {
    order_each((key *)a, (key *)b, false);
}

#if KEY_BITS == 64
#define ORDERS_DOUBLES
INLINE void order_doubles(vec *a, vec *b) {
    order_each((key *)a, (key *)b, true);
}
#endif

INLINE vec load_first(const key *from, size_t count) {
    vec lanes = splat(JUNK);
    memcpy(&lanes, from, count * sizeof(key));
    return lanes;
}

INLINE void store_first(key *to, vec lanes, size_t count) {
    memcpy(to, &lanes, count * sizeof(key));
}

INLINE vec slide_up(vec lanes, size_t distance) {
    slide((key *)&lanes, distance);
    return lanes;
}

INLINE vec mirror_groups(vec lanes, int group) {
    swap_odd_groups((key *)&lanes, (key *)&lanes, group, 2 * group - 1);
    return lanes;
}

INLINE vec blend_groups(vec even, vec odd, int group) {
    swap_odd_groups((key *)&even, (key *)&odd, group, 0);
    return even;
}

INLINE void exchange_groups(vec *a, vec *b, int group) {
    swap_odd_groups((key *)a, (key *)b, group, group);
}

#endif
