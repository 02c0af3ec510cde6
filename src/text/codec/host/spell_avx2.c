/* Copying tokens waits on the caches, so two other jobs run in its shadow: the checksum, and working out the lengths of
 * wide codes, which are sorted by length, in place of a second look-up that would miss the first cache too. */
#include <immintrin.h>

#include "text/codec/host/spell.h"

enum {
    BATCH_CODES = 16,
    BATCH_ROOM = BATCH_CODES * CLEAT_TOKEN_BYTES,
    WRITE_AHEAD_BYTES = 1024,
    READ_AHEAD_BYTES = 512
};
enum {
    WIDE_BATCH_BYTES = BATCH_CODES * 2,
    NARROW_BATCH_BYTES = BATCH_CODES * 3 / 2,
    RING_BATCHES = 4,
    LEAD_BATCHES = 2
};

static inline bool has_batch(const cleat_spelling *at, ptrdiff_t payload_bytes) {
    return at->payload_end - at->payload >= payload_bytes && at->end - at->to >= BATCH_ROOM;
}

static inline void end_batch(cleat_spelling *at, size_t payload_bytes) {
    uint64_t crc = at->crc;
    for (size_t i = 0; i < payload_bytes; i += 8)
        crc = _mm_crc32_u64(crc, cleat_load_8(at->payload + i));
    at->crc = (uint32_t)crc;
    at->payload += payload_bytes;
    __builtin_prefetch(at->payload + READ_AHEAD_BYTES);
    __builtin_prefetch(at->to + WRITE_AHEAD_BYTES, 1);
    __builtin_prefetch(at->to + WRITE_AHEAD_BYTES + 64, 1);
}

static void spell_narrow(cleat_speller table, cleat_spelling *progress) {
    cleat_spelling at = *progress;
    for (; has_batch(&at, NARROW_BATCH_BYTES + 2); end_batch(&at, NARROW_BATCH_BYTES))
#pragma GCC unroll 4
        for (size_t i = 0; i < NARROW_BATCH_BYTES; i += 6) {
            uint64_t four = cleat_load_8(at.payload + i);
#pragma GCC unroll 4
            for (unsigned shift = 0; shift < 48; shift += 12) {
                size_t code = four >> shift & 0xFFF, length = table.lengths[code];
                memcpy(at.to, table.tokens[code], CLEAT_TOKEN_BYTES);
                at.to += length;
            }
        }
    *progress = at;
}

/* The comparison is signed, so both sides have their top bit flipped. */
static inline __m256i flip(__m256i codes) {
    return _mm256_xor_si256(codes, _mm256_set1_epi16(INT16_MIN));
}

static inline void measure(const __m256i *last_codes, const uint8_t *payload, uint16_t *lengths) {
    __m256i codes = flip(_mm256_loadu_si256((const __m256i *)payload));
    __m256i sum = _mm256_set1_epi16(1);
#pragma GCC unroll 16
    for (size_t length = 1; length < CLEAT_TOKEN_BYTES; length++)
        sum = _mm256_sub_epi16(sum, _mm256_cmpgt_epi16(codes, last_codes[length]));
    __m256i is_unused = _mm256_cmpgt_epi16(codes, last_codes[CLEAT_TOKEN_BYTES]);
    _mm256_storeu_si256((__m256i *)lengths, _mm256_andnot_si256(is_unused, sum));
}

static void spell_wide(cleat_speller table, cleat_spelling *progress) {
    cleat_spelling at = *progress;
    if (!has_batch(&at, LEAD_BATCHES * WIDE_BATCH_BYTES))
        return;
    __m256i last_codes[CLEAT_TOKEN_BYTES + 1];
    for (size_t length = 1; length <= CLEAT_TOKEN_BYTES; length++)
        last_codes[length] = flip(_mm256_set1_epi16((int16_t)table.last_code[length]));
    _Alignas(__m256i) uint16_t ring[RING_BATCHES][BATCH_CODES];
    for (size_t batch = 0; batch < LEAD_BATCHES; batch++)
        measure(last_codes, at.payload + batch * WIDE_BATCH_BYTES, ring[batch]);

    for (size_t batch = 0; has_batch(&at, (LEAD_BATCHES + 1) * WIDE_BATCH_BYTES); batch++) {
        measure(last_codes, at.payload + LEAD_BATCHES * WIDE_BATCH_BYTES, ring[(batch + LEAD_BATCHES) % RING_BATCHES]);
        const uint16_t *lengths = ring[batch % RING_BATCHES];
#pragma GCC unroll 16
        for (size_t i = 0; i < BATCH_CODES; i++) {
            memcpy(at.to, table.tokens[cleat_load_2(at.payload + 2 * i)], CLEAT_TOKEN_BYTES);
            at.to += lengths[i];
        }
        end_batch(&at, WIDE_BATCH_BYTES);
    }
    *progress = at;
}

void cleat_spell_avx2(const cleat_speller *speller, unsigned code_bits, cleat_spelling *spelling) {
    spelling->crc = ~spelling->crc;
    (code_bits == 12 ? spell_narrow : spell_wide)(*speller, spelling);
    spelling->crc = ~spelling->crc;
}
