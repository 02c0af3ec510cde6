/* A dictionary as a machine that packs with one look-up for each byte, and never backs up.
 *
 * Each token has a `base` of its own, and its child by a byte lies in `steps` at that base plus the byte. A state is a
 * token's base << 8 | its last byte, so the step is the token's child exactly if its low byte is the byte just read:
 *
 *     state = roots[first byte of the strand]
 *     for each further byte:
 *         next = steps[(state >> 8) + byte]
 *         if ((next & 255) == byte) state = next
 *         else put out codes[state >> 8], and state = roots[byte]
 *     put out codes[state >> 8]
 */
#ifndef CLEAT_TEXT_CODEC_PARSER_H
#define CLEAT_TEXT_CODEC_PARSER_H

#include "text/codec/dictionary.h"

struct cleat_parser {
    size_t slots;    /* in each of `steps` and `codes`; even, and for text a little more than there are tokens */
    uint16_t *codes; /* lies just after `steps` */
    uint32_t roots[256];
    uint32_t steps[];
};

/* Thread-safe. The parser lives as long as the dictionary. */
cleat_status cleat_parser_of(const cleat_pack_dictionary *dictionary, const cleat_parser **parser);

#endif
