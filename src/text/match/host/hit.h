/* What the host's methods read and write. */
#ifndef CLEAT_TEXT_MATCH_HOST_HIT_H
#define CLEAT_TEXT_MATCH_HOST_HIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Words are sought that start in the first `starts` bytes of `text`, and end within `bytes`. */
typedef struct cleat_chunk {
    const uint8_t *text;
    size_t starts, bytes;
    bool opens_text; /* else text[-1] can be read */
} cleat_chunk;

/* The longest word at a position of a chunk. */
typedef struct cleat_hit {
    uint32_t start, rank;
} cleat_hit;

#endif
