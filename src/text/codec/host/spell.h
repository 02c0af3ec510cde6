/* Codes to bytes, on one thread. */
#ifndef CLEAT_TEXT_CODEC_HOST_SPELL_H
#define CLEAT_TEXT_CODEC_HOST_SPELL_H

#include "text/codec/dictionary.h"

/* The tokens end to end with no padding, so that those of 12-bit codes fit the first cache and those of 16-bit codes
 * the second. They are sorted by length, so a token starts at code * length - rebates[length]. */
struct cleat_speller {
    unsigned code_bits;
    uint32_t id;
    const uint8_t *lengths;                     /* the dictionary's */
    uint16_t last_codes[CLEAT_TOKEN_BYTES + 1]; /* of the tokens that have at most so many bytes */
    uint32_t rebates[CLEAT_TOKEN_BYTES + 1];
    uint8_t text[]; /* 16 bytes can be read from the start of any token */
};

/* Thread-safe. The speller lives as long as the dictionary. */
cleat_status cleat_speller_of(const cleat_pack_dictionary *dictionary, const cleat_speller **speller);

/* Returns how many bytes the payload's codes stand for, and writes as many of them as fit. The rest of `capacity` may
 * be overwritten. Safe for any payload. */
size_t cleat_spell(const cleat_speller *speller, const uint8_t *payload, size_t payload_bytes, uint8_t *to,
                   size_t capacity);

/* The same for a whole `coded` record: whether its checksum is right, and it fills exactly the bytes that it says. */
bool cleat_spell_block(const cleat_speller *speller, const uint8_t *record, uint8_t *to);

/* How far a block has come. */
typedef struct cleat_spelling {
    const uint8_t *payload, *payload_end;
    uint8_t *to, *end;
    uint32_t crc; /* of the record up to `payload` */
} cleat_spelling;

/* Does all but the last few codes. */
void cleat_spell_avx2(const cleat_speller *speller, cleat_spelling *spelling);

#endif
