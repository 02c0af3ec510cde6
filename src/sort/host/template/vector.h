/* A vector of LANES keys, and what C's operators can do with one. A file in isa/ defines LANES, includes this, and
 * supplies the functions declared at the end. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_VECTOR_H
#define CLEAT_SORT_HOST_TEMPLATE_VECTOR_H

#include "sort/host/template/key.h"

#if LANES == 1
typedef ukey vec;
typedef key signed_vec;
#else
typedef ukey vec __attribute__((vector_size(LANES * sizeof(key))));
typedef key signed_vec __attribute__((vector_size(LANES * sizeof(key))));
#endif
typedef vec __attribute__((aligned(_Alignof(key)), may_alias)) unaligned_vec;

INLINE vec load(const key *from) {
    return *(const unaligned_vec *)from;
}

INLINE void store(key *to, vec lanes) {
    *(unaligned_vec *)to = lanes;
}

INLINE vec splat(uint64_t bits) {
    return (vec){0} + (ukey)bits;
}

INLINE vec lane_numbers(void) {
    static const key NUMBERS[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(NUMBERS);
}

/* All ones in the negative lanes. */
INLINE vec sign_mask(vec lanes) {
    return (vec)((signed_vec)lanes >> (KEY_BITS - 1));
}

INLINE vec ranks_of(vec keys, key_order order) {
    return (keys ^ (sign_mask(keys) & splat(order.negative_flip)) ^ splat(order.flip)) - splat(order.rotation);
}

INLINE vec keys_of(vec ranks, key_order order) {
    vec bits = (ranks + splat(order.rotation)) ^ splat(order.flip);
    return bits ^ (sign_mask(bits) & splat(order.negative_flip));
}

/* Writes the lanes below `pivot` from `front` on, and the others, in order, up to `back`; returns how many were below.
 * The first `skipped` lanes count as others. May write anything to the rest of the two vectors at `front` and before
 * `back`, which either coincide or do not overlap. */
INLINE size_t store_split(vec lanes, vec pivot, size_t skipped, key *front, key *back);

/* Leaves the lower of each pair of lanes in `a`, and the higher in `b`. */
INLINE void order_lanes(vec *a, vec *b);

/* A layer that can do that faster with doubles defines ORDERS_DOUBLES and order_doubles. It is given only the bits of
 * positive normal doubles, which order the same way as integers in any floating-point mode. */

/* Lane i moves to lane i + `distance`. The lanes that this leaves empty hold anything. */
INLINE vec slide_up(vec lanes, size_t distance);

#if LANES > 4
/* These touch only the first `count` keys, from 4 to LANES - 1. The other lanes hold anything. */
INLINE vec load_first(const key *from, size_t count);
INLINE void store_first(key *to, vec lanes, size_t count);
#endif

#if LANES > 1
/* In these three, `group` is a constant power of two below LANES, and lanes form groups of that size. */

/* Reverses the lanes within each two groups. */
INLINE vec mirror_groups(vec lanes, int group);

/* The even groups of `even`, and the odd groups of `odd`. */
INLINE vec blend_groups(vec even, vec odd, int group);

/* Swaps the odd groups of `a` with the even groups of `b`. */
INLINE void exchange_groups(vec *a, vec *b, int group);
#endif

#endif
