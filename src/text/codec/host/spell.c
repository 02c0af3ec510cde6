#include "text/codec/host/spell.h"

#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/cpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "text/codec/checksum.h"

enum { BATCH_CODES = 8, WRITE_AHEAD_BYTES = 1024 };

static inline const uint8_t *token_at(const cleat_speller *speller, size_t code, size_t length) {
    return speller->text + (code * length - speller->rebates[length]);
}

/* Returns the bytes of all the tokens. */
static size_t lay_out(const cleat_pack_dictionary *dictionary, cleat_speller *speller) {
    size_t first = 0, bytes = 0;
    for (size_t length = 1; length <= CLEAT_TOKEN_BYTES; length++) {
        size_t end = first;
        for (size_t step = CLEAT_WIDE_TOKENS; step; step /= 2)
            if (end + step <= dictionary->count && dictionary->lengths[end + step - 1] == length)
                end += step;
        speller->last_codes[length] = (uint16_t)(end - 1);
        speller->rebates[length] = (uint32_t)(first * length - bytes);
        bytes += (end - first) * length;
        first = end;
    }
    return bytes;
}

static cleat_speller *make_speller(const cleat_pack_dictionary *dictionary) {
    cleat_speller shape = {dictionary->code_bits, dictionary->id, dictionary->lengths, {0}, {0}};
    size_t bytes = lay_out(dictionary, &shape);
    cleat_speller *speller = cleat_allocate(sizeof shape + bytes + CLEAT_TOKEN_BYTES);
    if (!speller)
        return NULL;
    *speller = shape;
    const uint16_t *parents = dictionary->parents;
    const uint8_t *labels = dictionary->labels;
    uint8_t *text = memcpy(speller->text, labels, 256), *to = text + 256;
    memset(to, 0, CLEAT_TOKEN_BYTES);
    for (size_t length = 2, code = 256; length <= CLEAT_TOKEN_BYTES; length++)
        for (; code <= shape.last_codes[length]; code++, to += length) {
            memmove(to, text + (parents[code] * (length - 1) - shape.rebates[length - 1]), CLEAT_TOKEN_BYTES);
            to[length - 1] = labels[code];
        }
    memset(to, 0, CLEAT_TOKEN_BYTES);
    return speller;
}

cleat_status cleat_speller_of(const cleat_pack_dictionary *dictionary, const cleat_speller **speller) {
    _Atomic(cleat_speller *) *kept = &((cleat_pack_dictionary *)dictionary)->speller;
    if (!atomic_load(kept)) {
        cleat_speller *none = NULL, *made = make_speller(dictionary);
        if (!atomic_compare_exchange_strong(kept, &none, made))
            free(made);
    }
    *speller = atomic_load(kept);
    return *speller ? CLEAT_OK : cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a dictionary's tables");
}

static inline size_t code_at(const uint8_t *payload, size_t index, unsigned code_bits) {
    size_t bit = index * code_bits;
    return (size_t)cleat_load_2(payload + bit / 8) >> bit % 8 & (((size_t)1 << code_bits) - 1);
}

/* Each token is copied as 16 bytes, and the next overwrites what was too much. */
static inline __attribute__((always_inline)) size_t spell(const cleat_speller *speller, unsigned code_bits,
                                                          const uint8_t *payload, size_t count, uint8_t *to,
                                                          size_t capacity) {
    const uint8_t *lengths = speller->lengths;
    size_t last_code = speller->last_codes[CLEAT_TOKEN_BYTES], done = 0;
    for (; count >= BATCH_CODES && capacity - done >= BATCH_CODES * CLEAT_TOKEN_BYTES; count -= BATCH_CODES) {
        __builtin_prefetch(to + cleat_min(done + WRITE_AHEAD_BYTES, capacity), 1);
#pragma GCC unroll 8
        for (size_t i = 0; i < BATCH_CODES; i++) {
            size_t code = code_at(payload, i, code_bits);
            if (__builtin_expect(code > last_code, 0))
                continue;
            size_t length = lengths[code];
            memcpy(to + done, token_at(speller, code, length), CLEAT_TOKEN_BYTES);
            done += length;
        }
        payload += BATCH_CODES * code_bits / 8;
    }
    for (size_t i = 0; i < count; i++) {
        size_t code = code_at(payload, i, code_bits);
        if (code > last_code)
            continue;
        size_t length = lengths[code];
        if (done + CLEAT_TOKEN_BYTES <= capacity)
            memcpy(to + done, token_at(speller, code, length), CLEAT_TOKEN_BYTES);
        else if (done < capacity)
            memcpy(to + done, token_at(speller, code, length), capacity - done);
        done += length;
    }
    return done;
}

size_t cleat_spell(const cleat_speller *speller, const uint8_t *payload, size_t payload_bytes, uint8_t *to,
                   size_t capacity) {
    return speller->code_bits == 12 ? spell(speller, 12, payload, payload_bytes * 2 / 3, to, capacity)
                                    : spell(speller, 16, payload, payload_bytes / 2, to, capacity);
}

bool cleat_spell_block(const cleat_speller *speller, const uint8_t *record, uint8_t *to) {
    cleat_head head = cleat_head_load(record);
    const uint8_t *payload = record + CLEAT_HEAD_BYTES;
    cleat_spelling at = {payload, payload + cleat_payload_bytes(head), to, to + cleat_block_unpacked_bytes(head),
                         cleat_crc(0, record + sizeof head.checksum, CLEAT_HEAD_BYTES - sizeof head.checksum)};
#ifdef __x86_64__
    if (cleat_cpu_isa() >= CLEAT_ISA_AVX2)
        cleat_spell_avx2(speller, &at);
#endif
    uint32_t crc = cleat_crc(at.crc, at.payload, (size_t)(record + cleat_record_bytes(head) - at.payload));
    size_t room = (size_t)(at.end - at.to);
    return (crc ^ speller->id) == head.checksum &&
           cleat_spell(speller, at.payload, (size_t)(at.payload_end - at.payload), at.to, room) == room;
}
