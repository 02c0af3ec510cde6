/* Codes to bytes, on one thread. */
#ifndef CLEAT_TEXT_CODEC_HOST_SPELL_H
#define CLEAT_TEXT_CODEC_HOST_SPELL_H

#include "text/codec/dictionary.h"

/* Returns how many bytes the payload's codes stand for, and writes as many of them as fit. The rest of `capacity` may
 * be overwritten. Safe for any payload. */
size_t cleat_spell(const cleat_speller *speller, unsigned code_bits, const uint8_t *payload, size_t payload_bytes,
                   uint8_t *to, size_t capacity);

/* The same for a whole `coded` record: whether its checksum is right, and it fills exactly the bytes that it says. */
bool cleat_spell_block(const cleat_pack_dictionary *dictionary, const cleat_speller *speller, const uint8_t *record,
                       uint8_t *to);

/* How far a block has come. */
typedef struct cleat_spelling {
    const uint8_t *payload, *payload_end;
    uint8_t *to, *end;
    uint32_t crc; /* of the record up to `payload` */
} cleat_spelling;

/* Does all but the last few codes. */
void cleat_spell_avx2(const cleat_speller *speller, unsigned code_bits, cleat_spelling *spelling);

#endif
