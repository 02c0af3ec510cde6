/* The sieve of nibbles, after Hyperscan's Teddy. Words fall into eight buckets. For each of their first bytes, two
 * tables of 16 entries say which buckets allow a low and a high nibble there; a position passes if one bucket allows
 * them all. */
#include <immintrin.h>

#include "base/memory.h"
#include "text/match/host/sieve.h"

enum { BUCKETS = 8, NIBBLES = 16, TABLES = 2 * CLEAT_NIBBLE_BYTES };

static inline uint64_t mark_32(const __m256i *tables, const uint8_t *text) {
    const __m256i nibble = _mm256_set1_epi8(NIBBLES - 1);
    __m256i buckets = _mm256_set1_epi8(-1);
#pragma GCC unroll 4
    for (size_t i = 0; i < CLEAT_NIBBLE_BYTES; i++) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(text + i));
        buckets &= _mm256_shuffle_epi8(tables[2 * i], bytes & nibble) &
                   _mm256_shuffle_epi8(tables[2 * i + 1], _mm256_srli_epi16(bytes, 4) & nibble);
    }
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(buckets, _mm256_setzero_si256()));
}

static void mark_nibbles(const cleat_sieve *sieve, const uint8_t *text, size_t blocks, uint64_t *marks) {
    __m256i tables[TABLES];
    for (size_t i = 0; i < TABLES; i++)
        tables[i] = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(sieve->table + i * NIBBLES)));
    for (size_t block = 0; block < blocks; block++, text += CLEAT_SIEVE_BLOCK) {
        __builtin_prefetch(text + CLEAT_SIEVE_PREFETCH);
        marks[block] = ~(mark_32(tables, text) | mark_32(tables, text + 32) << 32);
    }
}

static void allow(uint8_t *tables, unsigned byte, uint8_t bucket) {
    tables[byte % NIBBLES] |= bucket;
    tables[NIBBLES + byte / NIBBLES] |= bucket;
}

bool cleat_sieve_init_nibbles(cleat_sieve *sieve, const cleat_dictionary *dictionary) {
    *sieve = (cleat_sieve){.mark = mark_nibbles, .table = cleat_allocate_zeroed(TABLES, NIBBLES)};
    for (uint32_t rank = 1; sieve->table && rank <= dictionary->count; rank++) {
        /* Neighbours in order share a bucket, as they tend to share their first bytes. */
        uint8_t bucket = (uint8_t)(1u << (uint64_t)(rank - 1) * BUCKETS / dictionary->count);
        const cleat_word *word = &dictionary->words[rank];
        for (size_t i = 0; i < CLEAT_NIBBLE_BYTES; i++) {
            uint8_t *tables = sieve->table + 2 * i * NIBBLES;
            uint8_t byte = dictionary->bytes[word->offset + i];
            for (unsigned any = 0; i >= word->length && any < NIBBLES; any++)
                allow(tables, any * 0x11, bucket);
            allow(tables, byte, bucket);
            if (dictionary->folds && byte >= 'a' && byte <= 'z')
                allow(tables, byte - 'a' + 'A', bucket);
        }
    }
    return sieve->table;
}
