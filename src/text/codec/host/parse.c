#include "text/codec/host/parse.h"

#include "base/arithmetic.h"

/* Every step writes its state, and moves on from it only if the token has ended, so that nothing branches. */
typedef struct lane {
    uint32_t state;
    uint32_t *ended;
} lane;

static inline void step(const cleat_parser *parser, lane *at, size_t byte) {
    uint32_t next = parser->steps[(at->state >> 8) + byte];
    uint32_t root = parser->roots[byte];
    size_t ends = (uint8_t)next != (uint8_t)byte;
    *at->ended = at->state;
    at->ended += ends;
#ifdef __clang__
    __asm__("" : "+r"(ends)); /* or it makes a branch of what follows, which halves the speed */
    at->state = next ^ ((next ^ root) & (0 - (uint32_t)ends));
#else
    at->state = ends ? root : next;
#endif
}

static size_t finish(const cleat_parser *parser, lane at, const uint32_t *first, uint16_t *codes) {
    *at.ended++ = at.state;
    size_t count = (size_t)(at.ended - first);
    for (size_t i = 0; i < count; i++)
        codes[i] = parser->codes[first[i] >> 8];
    return count;
}

static size_t parse_strand(const cleat_parser *parser, const uint8_t *data, size_t bytes, uint16_t *codes) {
    uint32_t ended[CLEAT_STRAND_BYTES];
    lane only = {parser->roots[data[0]], ended};
    for (size_t at = 1; at < bytes; at++)
        step(parser, &only, data[at]);
    return finish(parser, only, ended, codes);
}

static size_t parse_side_by_side(const cleat_parser *parser, const uint8_t *data, uint16_t *codes) {
    uint32_t ended[CLEAT_STRIP_STRANDS][CLEAT_STRAND_BYTES + 16]; /* the spare line spreads lanes over cache sets */
    lane lanes[CLEAT_STRIP_STRANDS];
    for (size_t i = 0; i < CLEAT_STRIP_STRANDS; i++)
        lanes[i] = (lane){parser->roots[data[i * CLEAT_STRAND_BYTES]], ended[i]};
    for (size_t at = 1; at < CLEAT_STRAND_BYTES; at++)
#pragma GCC unroll 8
        for (size_t i = 0; i < CLEAT_STRIP_STRANDS; i++)
            step(parser, &lanes[i], data[i * CLEAT_STRAND_BYTES + at]);
    size_t count = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < CLEAT_STRIP_STRANDS; i++)
        count += finish(parser, lanes[i], ended[i], codes + count);
    return count;
}

size_t cleat_parse_strip(const cleat_parser *parser, const uint8_t *data, size_t bytes, uint16_t *codes) {
    if (bytes == CLEAT_STRIP_BYTES)
        return parse_side_by_side(parser, data, codes);
    size_t count = 0;
    for (size_t at = 0; at < bytes; at += CLEAT_STRAND_BYTES)
        count += parse_strand(parser, data + at, cleat_min(bytes - at, CLEAT_STRAND_BYTES), codes + count);
    return count;
}

static void append_wide(uint8_t *payload, size_t before, const uint16_t *codes, size_t count) {
    for (size_t i = 0; i < count; i++)
        cleat_store_2(payload + 2 * (before + i), codes[i]);
}

static void append_narrow(uint8_t *payload, size_t before, const uint16_t *codes, size_t count) {
    uint8_t *to = payload + before * 3 / 2;
    size_t i = before % 2;
    if (i) {
        cleat_store_2(to, (uint16_t)(*to | codes[0] << 4));
        to += 2;
    }
    for (; i + 1 < count; i += 2, to += 3) {
        cleat_store_2(to, (uint16_t)(codes[i] | codes[i + 1] << 12));
        to[2] = (uint8_t)(codes[i + 1] >> 4);
    }
    if (i < count)
        cleat_store_2(to, codes[i]);
}

size_t cleat_parse_payload(const cleat_parser *parser, unsigned code_bits, const uint8_t *data, size_t bytes,
                           uint8_t *to) {
    uint16_t codes[CLEAT_STRIP_BYTES];
    size_t total = 0;
    for (size_t at = 0; at < bytes; at += CLEAT_STRIP_BYTES) {
        size_t count = cleat_parse_strip(parser, data + at, cleat_min(bytes - at, CLEAT_STRIP_BYTES), codes);
        if (cleat_code_bytes(total + count, code_bits) >= bytes) {
            if (to)
                memcpy(to, data, bytes);
            return bytes;
        }
        if (to)
            (code_bits == 12 ? append_narrow : append_wide)(to, total, codes, count);
        total += count;
    }
    return cleat_code_bytes(total, code_bits);
}
