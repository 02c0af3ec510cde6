/* Cutting arrays into parts, and exchanging them. */
#ifndef CLEAT_SORT_HOST_PIECES_H
#define CLEAT_SORT_HOST_PIECES_H

#include <string.h>

#include "base/arithmetic.h"

/* Where part `index` starts, when `count` things are cut into `parts`. */
static inline size_t part_start(size_t count, size_t parts, size_t index) {
    return count / parts * index + cleat_min(index, count % parts);
}

/* For a small constant size this becomes plain moves. */
static inline __attribute__((always_inline)) void swap_bytes(char *a, char *b, size_t bytes) {
    char held[2048];
    for (size_t done = 0; done < bytes; done += sizeof held) {
        size_t part = cleat_min(sizeof held, bytes - done);
        memcpy(held, a + done, part);
        memcpy(a + done, b + done, part);
        memcpy(b + done, held, part);
    }
}

#endif
