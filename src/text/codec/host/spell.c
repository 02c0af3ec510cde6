#include "text/codec/host/spell.h"

#include "base/arithmetic.h"
#include "base/cpu.h"
#include "text/codec/checksum.h"

enum { BATCH_CODES = 8, WRITE_AHEAD_BYTES = 1024 };

static inline size_t code_at(const uint8_t *payload, size_t index, unsigned code_bits) {
    size_t bit = index * code_bits;
    return (size_t)cleat_load_2(payload + bit / 8) >> bit % 8 & (((size_t)1 << code_bits) - 1);
}

/* Each token is copied as 16 bytes, and the next overwrites what was too much. */
static inline __attribute__((always_inline)) size_t
spell(cleat_speller table, unsigned code_bits, const uint8_t *payload, size_t count, uint8_t *to, size_t capacity) {
    size_t length = 0;
    for (; count >= BATCH_CODES && capacity - length >= BATCH_CODES * CLEAT_TOKEN_BYTES; count -= BATCH_CODES) {
        __builtin_prefetch(to + cleat_min(length + WRITE_AHEAD_BYTES, capacity), 1);
#pragma GCC unroll 8
        for (size_t i = 0; i < BATCH_CODES; i++) {
            size_t code = code_at(payload, i, code_bits);
            size_t token_bytes = table.lengths[code];
            memcpy(to + length, table.tokens[code], CLEAT_TOKEN_BYTES);
            length += token_bytes;
        }
        payload += BATCH_CODES * code_bits / 8;
    }
    for (size_t i = 0; i < count; i++) {
        size_t code = code_at(payload, i, code_bits);
        if (length + CLEAT_TOKEN_BYTES <= capacity)
            memcpy(to + length, table.tokens[code], CLEAT_TOKEN_BYTES);
        else if (length < capacity)
            memcpy(to + length, table.tokens[code], capacity - length);
        length += table.lengths[code];
    }
    return length;
}

size_t cleat_spell(const cleat_speller *speller, unsigned code_bits, const uint8_t *payload, size_t payload_bytes,
                   uint8_t *to, size_t capacity) {
    return code_bits == 12 ? spell(*speller, 12, payload, payload_bytes * 2 / 3, to, capacity)
                           : spell(*speller, 16, payload, payload_bytes / 2, to, capacity);
}

bool cleat_spell_block(const cleat_pack_dictionary *dictionary, const cleat_speller *speller, const uint8_t *record,
                       uint8_t *to) {
    cleat_head head = cleat_head_load(record);
    const uint8_t *payload = record + CLEAT_HEAD_BYTES;
    cleat_spelling at = {payload, payload + cleat_payload_bytes(head), to, to + cleat_block_unpacked_bytes(head),
                         cleat_crc(0, record + sizeof head.checksum, CLEAT_HEAD_BYTES - sizeof head.checksum)};
#if defined(__x86_64__) && defined(__LP64__)
    if (cleat_cpu_isa() >= CLEAT_ISA_AVX2)
        cleat_spell_avx2(speller, dictionary->code_bits, &at);
#endif
    uint32_t crc = cleat_crc(at.crc, at.payload, (size_t)(record + cleat_record_bytes(head) - at.payload));
    size_t room = (size_t)(at.end - at.to);
    return (crc ^ dictionary->id) == head.checksum &&
           cleat_spell(speller, dictionary->code_bits, at.payload, (size_t)(at.payload_end - at.payload), at.to,
                       room) == room;
}
