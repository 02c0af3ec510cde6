#include "text/codec/host/spell.h"

#include "base/arithmetic.h"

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
