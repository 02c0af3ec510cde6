/* The vector layer for AArch64's NEON. Shuffles move bytes or words, so that they serve both widths of key. */
#ifndef CLEAT_SORT_HOST_ISA_NEON_H
#define CLEAT_SORT_HOST_ISA_NEON_H

#include <arm_neon.h>

#define LANES (128 / KEY_BITS)
#include "sort/host/template/vector.h"

enum { KEY_WORDS = KEY_BITS / 32 };

#define WORD(n) 4 * (n), 4 * (n) + 1, 4 * (n) + 2, 4 * (n) + 3
#define WORDS(a, b, c, d)                                                                                              \
    { WORD(a), WORD(b), WORD(c), WORD(d) }

/* For each mask: the bytes of the words whose bit is set, then of the others, in order. */
static const uint8_t SPLITS[16][16] = {WORDS(0, 1, 2, 3), WORDS(0, 1, 2, 3), WORDS(1, 0, 2, 3), WORDS(0, 1, 2, 3),
                                       WORDS(2, 0, 1, 3), WORDS(0, 2, 1, 3), WORDS(1, 2, 0, 3), WORDS(0, 1, 2, 3),
                                       WORDS(3, 0, 1, 2), WORDS(0, 3, 1, 2), WORDS(1, 3, 0, 2), WORDS(0, 1, 3, 2),
                                       WORDS(2, 3, 0, 1), WORDS(0, 2, 3, 1), WORDS(1, 2, 3, 0), WORDS(0, 1, 2, 3)};

/* One sum across the words gives both their mask, in its low four bits, and their count above that. */
INLINE size_t store_split(vec lanes, vec pivot, size_t skipped, key *front, key *back) {
    signed_vec below = ((signed_vec)lanes < (signed_vec)pivot) & (lane_numbers() >= splat(skipped));
    unsigned sum = vaddvq_u32((uint32x4_t)below & (uint32x4_t){16 + 1, 16 + 2, 16 + 4, 16 + 8});
    vec split = (vec)vqtbl1q_u8((uint8x16_t)lanes, vld1q_u8(SPLITS[sum % 16]));
    store(front, split);
    store(back - LANES, split);
    return sum / 16 / KEY_WORDS;
}

#if KEY_BITS == 32
INLINE void order_lanes(vec *a, vec *b) {
    vec lower = (vec)vminq_s32((int32x4_t)*a, (int32x4_t)*b);
    *b = (vec)vmaxq_s32((int32x4_t)*a, (int32x4_t)*b);
    *a = lower;
}
#else
/* There is no minimum of 64-bit integers. */
INLINE void order_lanes(vec *a, vec *b) {
    uint64x2_t above = vcgtq_s64((int64x2_t)*a, (int64x2_t)*b);
    vec lower = (vec)vbslq_u64(above, (uint64x2_t)*b, (uint64x2_t)*a);
    *b = (vec)vbslq_u64(above, (uint64x2_t)*a, (uint64x2_t)*b);
    *a = lower;
}

#define ORDERS_DOUBLES
INLINE void order_doubles(vec *a, vec *b) {
    vec lower = (vec)vminq_f64((float64x2_t)*a, (float64x2_t)*b);
    *b = (vec)vmaxq_f64((float64x2_t)*a, (float64x2_t)*b);
    *a = lower;
}
#endif

INLINE vec slide_up(vec lanes, size_t distance) {
    return (vec)vqtbl1q_u8((uint8x16_t)lanes, vld1q_u8(SPLITS[0]) - (uint8_t)(distance * sizeof(key)));
}

INLINE vec mirror_groups(vec lanes, int group) {
    uint32x4_t words = KEY_BITS == 32 ? vrev64q_u32((uint32x4_t)lanes) : (uint32x4_t)lanes;
    return (vec)(group * KEY_WORDS == 1 ? words : vextq_u32(words, words, 2));
}

INLINE vec blend_groups(vec even, vec odd, int group) {
    vec in_odd_group = (vec)((lane_numbers() & splat(group)) != 0);
    return (vec)vbslq_u32((uint32x4_t)in_odd_group, (uint32x4_t)odd, (uint32x4_t)even);
}

INLINE void exchange_groups(vec *a, vec *b, int group) {
    vec x = *a;
    vec y = *b;
    if (group * KEY_WORDS == 1) {
        *a = (vec)vtrn1q_u32((uint32x4_t)x, (uint32x4_t)y);
        *b = (vec)vtrn2q_u32((uint32x4_t)x, (uint32x4_t)y);
    } else {
        *a = (vec)vtrn1q_u64((uint64x2_t)x, (uint64x2_t)y);
        *b = (vec)vtrn2q_u64((uint64x2_t)x, (uint64x2_t)y);
    }
}

#endif
