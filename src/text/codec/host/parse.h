/* Bytes to codes, on one thread. */
#ifndef CLEAT_TEXT_CODEC_HOST_PARSE_H
#define CLEAT_TEXT_CODEC_HOST_PARSE_H

#include "text/codec/parser.h"

/* A strip is as many strands as one thread parses side by side, to hide the wait for each look-up. */
enum { CLEAT_STRIP_STRANDS = 8, CLEAT_STRIP_BYTES = CLEAT_STRIP_STRANDS * CLEAT_STRAND_BYTES };

/* Parses at most a strip, strand by strand. There must be room for a code for each byte. Returns how many. */
size_t cleat_parse_strip(const cleat_parser *parser, const uint8_t *data, size_t bytes, uint16_t *codes);

/* Writes the codes of any number of bytes, as a block holds them, if they take fewer bytes than the data, and returns
 * how many; otherwise copies the data, and returns `bytes`. With a NULL `to` it only counts. */
size_t cleat_parse_payload(const cleat_parser *parser, unsigned code_bits, const uint8_t *data, size_t bytes,
                           uint8_t *to);

#endif
