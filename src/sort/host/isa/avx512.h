/* The vector layer for AVX-512. Intel runs 512-bit work on two ports, and integer minima on only one of them. */
#ifndef CLEAT_SORT_HOST_ISA_AVX512_H
#define CLEAT_SORT_HOST_ISA_AVX512_H

#include <immintrin.h>

#define LANES (512 / KEY_BITS)
#include "sort/host/isa/split_table.h"
#include "sort/host/template/vector.h"

#if KEY_BITS == 32
#define FOR_KEYS(intrinsic) intrinsic##_epi32

/* Compresses in registers. Straight to memory is a little faster on Intel, but microcoded on Zen 4. */
INLINE size_t store_split(vec lanes, vec pivot, size_t skipped, key *front, key *back) {
    __mmask16 below = _mm512_mask_cmplt_epi32_mask((__mmask16)(~0u << skipped), (__m512i)lanes, (__m512i)pivot);
    size_t count = (size_t)__builtin_popcountll(_cvtmask16_u32(below));
    __m512i others = _mm512_mask_compress_epi32((__m512i)lanes, _knot_mask16(below), (__m512i)lanes);
    store(front, (vec)_mm512_mask_compress_epi32((__m512i)lanes, below, (__m512i)lanes));
    _mm512_mask_storeu_epi32(back - LANES + count, (__mmask16)(0xffffu >> count), others);
    return count;
}
#else
#define FOR_KEYS(intrinsic) intrinsic##_epi64

INLINE size_t store_split(vec lanes, vec pivot, size_t skipped, key *front, key *back) {
    size_t below = _mm512_mask_cmplt_epi64_mask((__mmask8)(~0u << skipped), (__m512i)lanes, (__m512i)pivot);
    vec sources = (vec)_mm512_set1_epi32((int)cleat_split_table[below]) >> 4 * lane_numbers();
    vec split = (vec)_mm512_permutexvar_epi64((__m512i)sources, (__m512i)lanes);
    store(front, split);
    store(back - LANES, split);
    return (size_t)__builtin_popcountll(below);
}

#define ORDERS_DOUBLES
INLINE void order_doubles(vec *a, vec *b) {
    vec lower = (vec)_mm512_min_pd((__m512d)*a, (__m512d)*b);
    *b = (vec)_mm512_max_pd((__m512d)*a, (__m512d)*b);
    *a = lower;
}
#endif

INLINE void order_lanes(vec *a, vec *b) {
    enum { XOR_OF_THREE = 0x96 };
    __m512i lower = FOR_KEYS(_mm512_min)((__m512i)*a, (__m512i)*b);
    *b = (vec)FOR_KEYS(_mm512_ternarylogic)((__m512i)*a, (__m512i)*b, lower, XOR_OF_THREE);
    *a = (vec)lower;
}

INLINE vec pick_lanes(vec lanes, vec sources) {
    return (vec)FOR_KEYS(_mm512_permutexvar)((__m512i)sources, (__m512i)lanes);
}

INLINE vec slide_up(vec lanes, size_t distance) {
    return pick_lanes(lanes, lane_numbers() - splat(distance));
}

INLINE vec load_first(const key *from, size_t count) {
    return (vec)FOR_KEYS(_mm512_maskz_loadu)((1u << count) - 1, from);
}

INLINE void store_first(key *to, vec lanes, size_t count) {
    FOR_KEYS(_mm512_mask_storeu)(to, (1u << count) - 1, (__m512i)lanes);
}

INLINE vec mirror_groups(vec lanes, int group) {
    return pick_lanes(lanes, lane_numbers() ^ splat(2 * group - 1));
}

INLINE vec blend_groups(vec even, vec odd, int group) {
    unsigned odd_lanes = ((1u << LANES) - 1) / ((1u << group) + 1) << group;
    return (vec)FOR_KEYS(_mm512_mask_blend)(odd_lanes, (__m512i)even, (__m512i)odd);
}

INLINE void exchange_groups(vec *a, vec *b, int group) {
    /* Sources from LANES up are lanes of `b`. */
    vec in_odd_group = (lane_numbers() & splat(group)) / splat(group);
    vec sources = lane_numbers() + in_odd_group * splat(LANES - group);
    __m512i x = (__m512i)*a;
    __m512i y = (__m512i)*b;
    *a = (vec)FOR_KEYS(_mm512_permutex2var)(x, (__m512i)sources, y);
    *b = (vec)FOR_KEYS(_mm512_permutex2var)(x, (__m512i)(sources + splat(group)), y);
}

#endif
