#include <immintrin.h>

#include "text/match/host/grams.h"

typedef uint64_t vector __attribute__((vector_size(32)));

static inline vector load(const uint8_t *from) {
    return (vector)_mm256_loadu_si256((const __m256i *)from);
}

static inline uint64_t mark_32(const uint8_t *roles, const size_t *offsets) {
    vector classes = CLEAT_GRAM_CLASSES(load, roles, offsets);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8((__m256i)classes, _mm256_setzero_si256()));
}

uint32_t cleat_mark_grams_avx2(const cleat_sieve *sieve, const uint8_t *text, size_t blocks, uint64_t *marks) {
    uint8_t roles[CLEAT_GRAM_ROLES_BYTES];
    cleat_gram_roles(sieve, text, blocks, roles);
    const size_t offsets[] = {sieve->offsets[0], sieve->offsets[1], sieve->offsets[2], sieve->offsets[3]};
    uint32_t marked = 0;
    for (size_t block = 0; block < blocks; block++) {
        const uint8_t *at = roles + block * CLEAT_SIEVE_BLOCK;
        marks[block] = mark_32(at, offsets) | mark_32(at + 32, offsets) << 32;
        marked |= (uint32_t)(marks[block] != 0) << block;
    }
    return marked;
}
