/* Codes to bytes, on one thread. */
#ifndef CLEAT_TEXT_CODEC_HOST_SPELL_H
#define CLEAT_TEXT_CODEC_HOST_SPELL_H

#include "text/codec/dictionary.h"

/* Returns how many bytes the payload's codes stand for, and writes as many of them as fit. The rest of `capacity` may
 * be overwritten. Safe for any payload. */
size_t cleat_spell(const cleat_speller *speller, unsigned code_bits, const uint8_t *payload, size_t payload_bytes,
                   uint8_t *to, size_t capacity);

#endif
