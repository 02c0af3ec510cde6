/* The sieve of nibbles, after Hyperscan's Teddy. Words fall into eight buckets. For each of four offsets, two tables
 * of 16 entries say which buckets allow a low and a high nibble there; a position passes if one bucket allows them all.
 * The low nibbles alone clear most blocks. */
#include <immintrin.h>

#include "base/arithmetic.h"
#include "base/memory.h"
#include "text/match/host/sieve.h"

enum { BUCKETS = 8, NIBBLES = 16, TABLES = 2 * CLEAT_SIEVE_OFFSETS, LOW = 0, HIGH = 1 };

/* The buckets that allow one half of the bytes, at each of 32 positions. */
__attribute__((always_inline)) static inline __m256i allowing(const __m256i *tables, const size_t *offsets,
                                                              const uint8_t *text, int half) {
    __m256i buckets = _mm256_set1_epi8(-1);
#pragma GCC unroll 4
    for (size_t i = 0; i < CLEAT_SIEVE_OFFSETS; i++) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(text + offsets[i]));
        __m256i nibbles = (half == HIGH ? _mm256_srli_epi16(bytes, 4) : bytes) & _mm256_set1_epi8(NIBBLES - 1);
        buckets &= _mm256_shuffle_epi8(tables[2 * i + half], nibbles);
    }
    return buckets;
}

static inline uint64_t marks_of(__m256i buckets) {
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(buckets, _mm256_setzero_si256()));
}

static uint32_t mark_nibbles(const cleat_sieve *sieve, const uint8_t *text, size_t blocks, uint64_t *marks) {
    __m256i tables[TABLES];
    for (size_t i = 0; i < TABLES; i++)
        tables[i] = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(sieve->table + i * NIBBLES)));
    const size_t offsets[] = {0, sieve->offsets[1], sieve->offsets[2], sieve->offsets[3]};
    uint32_t marked = 0;
    for (size_t block = 0; block < blocks; block++, text += CLEAT_SIEVE_BLOCK) {
        __builtin_prefetch(text + CLEAT_SIEVE_PREFETCH);
        __m256i first = allowing(tables, offsets, text, LOW);
        __m256i second = allowing(tables, offsets, text + 32, LOW);
        marks[block] = 0;
        if (__builtin_expect(_mm256_testz_si256(first | second, first | second), true))
            continue;
        marks[block] = marks_of(first & allowing(tables, offsets, text, HIGH)) |
                       marks_of(second & allowing(tables, offsets, text + 32, HIGH)) << 32;
        marked |= (uint32_t)(marks[block] != 0) << block;
    }
    return marked;
}

static void allow(uint8_t *tables, unsigned byte, uint8_t bucket) {
    tables[byte % NIBBLES] |= bucket;
    tables[NIBBLES + byte / NIBBLES] |= bucket;
}

bool cleat_sieve_init_nibbles(cleat_sieve *sieve, const cleat_dictionary *dictionary) {
    *sieve = (cleat_sieve){.mark = mark_nibbles, .table = cleat_allocate_zeroed(TABLES, NIBBLES)};
    /* Bytes far apart say more than neighbours, and reach past a prefix that the words share. */
    size_t span = cleat_min(cleat_max(dictionary->shortest, CLEAT_SIEVE_OFFSETS), CLEAT_SIEVE_REACH);
    for (size_t i = 0; i < CLEAT_SIEVE_OFFSETS; i++)
        sieve->offsets[i] = (uint8_t)(i * (span - 1) / (CLEAT_SIEVE_OFFSETS - 1));
    for (uint32_t rank = 1; sieve->table && rank <= dictionary->count; rank++) {
        /* Neighbours in order share a bucket, as they tend to share their first bytes. */
        uint8_t bucket = (uint8_t)(1u << (uint64_t)(rank - 1) * BUCKETS / dictionary->count);
        const cleat_word *word = &dictionary->words[rank];
        for (size_t i = 0; i < CLEAT_SIEVE_OFFSETS; i++) {
            uint8_t *tables = sieve->table + 2 * i * NIBBLES;
            uint8_t byte = dictionary->bytes[word->offset + sieve->offsets[i]];
            for (unsigned any = 0; sieve->offsets[i] >= word->length && any < NIBBLES; any++)
                allow(tables, any * 0x11, bucket);
            allow(tables, byte, bucket);
            if (dictionary->folds && byte >= 'a' && byte <= 'z')
                allow(tables, byte - 'a' + 'A', bucket);
        }
    }
    return sieve->table;
}
