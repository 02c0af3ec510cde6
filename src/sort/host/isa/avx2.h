/* The vector layer for AVX2. Shuffles move 32-bit words, so that they serve both widths of key. */
#ifndef CLEAT_SORT_HOST_ISA_AVX2_H
#define CLEAT_SORT_HOST_ISA_AVX2_H

#include <immintrin.h>

#define LANES (256 / KEY_BITS)
#include "sort/host/isa/split_table.h"
#include "sort/host/template/vector.h"

enum { KEY_WORDS = KEY_BITS / 32 };

INLINE size_t store_split(vec lanes, vec pivot, size_t skipped, key *front, key *back) {
    unsigned below = (unsigned)_mm256_movemask_ps((__m256)((signed_vec)lanes < (signed_vec)pivot));
    below &= ~0u << skipped * KEY_WORDS;
    __m256i sources = _mm256_srlv_epi32(_mm256_set1_epi32((int)cleat_split_table[below]),
                                        _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    vec split = (vec)_mm256_permutevar8x32_epi32((__m256i)lanes, sources);
    store(front, split);
    store(back - LANES, split);
    return (size_t)__builtin_popcountll(below) / KEY_WORDS;
}

#if KEY_BITS == 32
INLINE void order_lanes(vec *a, vec *b) {
    vec lower = (vec)_mm256_min_epi32((__m256i)*a, (__m256i)*b);
    *b = (vec)_mm256_max_epi32((__m256i)*a, (__m256i)*b);
    *a = lower;
}
#else
/* There is no minimum of 64-bit integers. */
INLINE void order_lanes(vec *a, vec *b) {
    vec change = (*a ^ *b) & (vec)((signed_vec)*a > (signed_vec)*b);
    *a ^= change;
    *b ^= change;
}

#define ORDERS_DOUBLES
INLINE void order_doubles(vec *a, vec *b) {
    vec lower = (vec)_mm256_min_pd((__m256d)*a, (__m256d)*b);
    *b = (vec)_mm256_max_pd((__m256d)*a, (__m256d)*b);
    *a = lower;
}
#endif

INLINE vec slide_up(vec lanes, size_t distance) {
    __m256i words = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    return (vec)_mm256_permutevar8x32_epi32((__m256i)lanes,
                                            _mm256_sub_epi32(words, _mm256_set1_epi32((int)distance * KEY_WORDS)));
}

#if LANES > 4
/* Two halves that overlap, since masked moves are slow on AMD. */
INLINE vec load_first(const key *from, size_t count) {
    __m256i halves = _mm256_loadu2_m128i((const __m128i *)(from + count - 4), (const __m128i *)from);
    return blend_groups((vec)halves, slide_up((vec)halves, count - LANES), 4);
}

INLINE void store_first(key *to, vec lanes, size_t count) {
    _mm_storeu_si128((__m128i *)(to + count - 4), _mm256_castsi256_si128((__m256i)slide_up(lanes, 4 - count)));
    _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128((__m256i)lanes));
}
#endif

INLINE vec mirror_groups(vec lanes, int group) {
    __m256i v = (__m256i)lanes;
    if (KEY_BITS == 64)
        return (vec)(group == 1 ? _mm256_shuffle_epi32(v, 0x4e) : _mm256_permute4x64_epi64(v, 0x1b));
    if (group == 4)
        return (vec)_mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
    return (vec)(group == 1 ? _mm256_shuffle_epi32(v, 0xb1) : _mm256_shuffle_epi32(v, 0x1b));
}

INLINE vec blend_groups(vec even, vec odd, int group) {
    switch (group * KEY_WORDS) {
    case 1:
        return (vec)_mm256_blend_epi32((__m256i)even, (__m256i)odd, 0xaa);
    case 2:
        return (vec)_mm256_blend_epi32((__m256i)even, (__m256i)odd, 0xcc);
    default:
        return (vec)_mm256_blend_epi32((__m256i)even, (__m256i)odd, 0xf0);
    }
}

INLINE void exchange_groups(vec *a, vec *b, int group) {
    __m256i x = (__m256i)*a;
    __m256i y = (__m256i)*b;
    switch (group * KEY_WORDS) {
    case 1:
        *a = blend_groups((vec)x, mirror_groups((vec)y, 1), 1);
        *b = blend_groups(mirror_groups((vec)x, 1), (vec)y, 1);
        break;
    case 2:
        *a = (vec)_mm256_unpacklo_epi64(x, y);
        *b = (vec)_mm256_unpackhi_epi64(x, y);
        break;
    default:
        *a = (vec)_mm256_permute2x128_si256(x, y, 0x20);
        *b = (vec)_mm256_permute2x128_si256(x, y, 0x31);
    }
}

#endif
