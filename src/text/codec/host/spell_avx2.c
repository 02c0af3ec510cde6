/* Vectors work out where 16 tokens lie and how long they are, from their codes alone, which leaves each token one load
 * that may miss the first cache. They run two batches ahead of the copying, and the checksum runs in its shadow. */
#include <immintrin.h>

#include "text/codec/host/spell.h"

enum { BATCH_CODES = 16, BATCH_ROOM = BATCH_CODES * CLEAT_TOKEN_BYTES, LEAD_BATCHES = 2, RING_BATCHES = 4 };
enum { SEARCH_STEPS = 4, REBATE_BYTES = 3, WRITE_AHEAD_BYTES = 768, READ_AHEAD_BYTES = 512 };

/* Tables for byte shuffles, the same in both halves of a vector. */
typedef struct tables {
    __m256i last_code;
    __m256i borders[SEARCH_STEPS]; /* the last codes that each step of a binary search may compare with */
    __m256i rebates[REBATE_BYTES]; /* by length less 1 */
} tables;

static inline __m256i all(int value) {
    return _mm256_set1_epi16((int16_t)value);
}

static inline __m256i twice(const void *half) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128(half));
}

/* Comparisons are signed, so both sides have their top bit flipped. */
static inline __m256i flip(__m256i codes) {
    return _mm256_xor_si256(codes, all(INT16_MIN));
}

static inline tables tables_for(const cleat_speller *speller) {
    tables made = {.last_code = all(speller->last_codes[CLEAT_TOKEN_BYTES])};
    for (unsigned step = 0; step < SEARCH_STEPS; step++) {
        uint16_t borders[8];
        for (unsigned i = 0; i < 8; i++)
            borders[i] = speller->last_codes[(2 * (i % (1u << step)) + 1) * (8 >> step)];
        made.borders[step] = flip(twice(borders));
    }
    for (unsigned byte = 0; byte < REBATE_BYTES; byte++) {
        uint8_t rebates[CLEAT_TOKEN_BYTES];
        for (unsigned i = 0; i < CLEAT_TOKEN_BYTES; i++)
            rebates[i] = (uint8_t)(speller->rebates[i + 1] >> 8 * byte);
        made.rebates[byte] = twice(rebates);
    }
    return made;
}

static inline __m256i load_codes(const uint8_t *payload, unsigned code_bits) {
    if (code_bits == 16)
        return _mm256_loadu_si256((const __m256i *)payload);
    __m256i bytes = _mm256_loadu2_m128i((const __m128i *)(payload + 8), (const __m128i *)payload);
    __m256i pairs = _mm256_shuffle_epi8(bytes, _mm256_setr_epi8(0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11, 4, 5,
                                                                5, 6, 7, 8, 8, 9, 10, 11, 11, 12, 13, 14, 14, 15));
    return _mm256_srli_epi16(_mm256_mullo_epi16(pairs, _mm256_set1_epi32(1 << 16 | 16)), 4);
}

static inline __m256i lengths_less_1(const tables *table, __m256i codes) {
    __m256i flipped = flip(codes);
    __m256i found = _mm256_srli_epi16(_mm256_cmpgt_epi16(flipped, table->borders[0]), 15);
#pragma GCC unroll 4
    for (unsigned step = 1; step < SEARCH_STEPS; step++) {
        __m256i both_bytes = _mm256_add_epi16(_mm256_mullo_epi16(found, all(0x0202)), all(0x0100));
        __m256i is_longer = _mm256_cmpgt_epi16(flipped, _mm256_shuffle_epi8(table->borders[step], both_bytes));
        found = _mm256_sub_epi16(_mm256_add_epi16(found, found), is_longer);
    }
    return found;
}

/* A place is a token's length << 24 | its start. A code that has no token gets the last one's start, and no length. */
static inline void find_places(const tables *table, __m256i given, uint32_t *places) {
    given = _mm256_permute4x64_epi64(given, 0xD8); /* interleaving will put them back in order */
    __m256i codes = _mm256_min_epu16(given, table->last_code);
    __m256i index = lengths_less_1(table, codes), lengths = _mm256_add_epi16(index, all(1));
    __m256i rebates[REBATE_BYTES];
#pragma GCC unroll 3
    for (unsigned byte = 0; byte < REBATE_BYTES; byte++) /* the high bytes look up the rebate of length 1, which is 0 */
        rebates[byte] = _mm256_shuffle_epi8(table->rebates[byte], index);
    __m256i low = _mm256_mullo_epi16(codes, lengths);
    __m256i high = _mm256_sub_epi16(_mm256_mulhi_epu16(codes, lengths), rebates[2]);
    high = _mm256_add_epi16(high, _mm256_and_si256(_mm256_slli_epi16(lengths, 8), _mm256_cmpeq_epi16(codes, given)));
    __m256i rebate = _mm256_or_si256(rebates[0], _mm256_slli_epi16(rebates[1], 8));
    _mm256_store_si256((__m256i *)places,
                       _mm256_sub_epi32(_mm256_unpacklo_epi16(low, high), _mm256_unpacklo_epi16(rebate, all(0))));
    _mm256_store_si256((__m256i *)places + 1,
                       _mm256_sub_epi32(_mm256_unpackhi_epi16(low, high), _mm256_unpackhi_epi16(rebate, all(0))));
}

static inline __attribute__((always_inline)) void spell(const cleat_speller *speller, unsigned code_bits,
                                                        cleat_spelling *progress) {
    const ptrdiff_t batch_bytes = BATCH_CODES * code_bits / 8, lead_bytes = LEAD_BATCHES * batch_bytes;
    cleat_spelling at = *progress;
    if (at.payload_end - at.payload < lead_bytes)
        return;
    const tables table = tables_for(speller);
    _Alignas(__m256i) uint32_t ring[RING_BATCHES][BATCH_CODES];
    for (ptrdiff_t batch = 0; batch < LEAD_BATCHES; batch++)
        find_places(&table, load_codes(at.payload + batch * batch_bytes, code_bits), ring[batch]);

    uint64_t crc = ~at.crc;
    for (size_t batch = 0; at.payload_end - at.payload >= lead_bytes + batch_bytes && at.end - at.to >= BATCH_ROOM;
         batch++, at.payload += batch_bytes) {
        find_places(&table, load_codes(at.payload + lead_bytes, code_bits),
                    ring[(batch + LEAD_BATCHES) % RING_BATCHES]);
        __builtin_prefetch(at.payload + READ_AHEAD_BYTES);
        __builtin_prefetch(at.to + WRITE_AHEAD_BYTES);
        __builtin_prefetch(at.to + WRITE_AHEAD_BYTES + 64);
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < batch_bytes; i += 8)
            crc = _mm_crc32_u64(crc, cleat_load_8(at.payload + i));
        const uint32_t *places = ring[batch % RING_BATCHES];
#pragma GCC unroll 16
        for (size_t i = 0; i < BATCH_CODES; i++) {
            size_t place = places[i];
            memcpy(at.to, speller->text + (place & 0xFFFFFF), CLEAT_TOKEN_BYTES);
            at.to += place >> 24;
        }
    }
    at.crc = ~(uint32_t)crc;
    *progress = at;
}

void cleat_spell_avx2(const cleat_speller *speller, cleat_spelling *spelling) {
    if (speller->code_bits == 12)
        spell(speller, 12, spelling);
    else
        spell(speller, 16, spelling);
}
