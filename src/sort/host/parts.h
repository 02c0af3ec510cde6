/* Cutting arrays into parts, exchanging them, and numbering them. */
#ifndef CLEAT_SORT_HOST_PARTS_H
#define CLEAT_SORT_HOST_PARTS_H

#include <stdint.h>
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

/* Writes `count` integers of 4 or 8 `bytes`: `first`, `first` + `step`, ... */
static inline void write_places(char *to, size_t bytes, size_t count, uint64_t first, int64_t step) {
    if (bytes == sizeof(uint32_t))
        for (size_t i = 0; i < count; i++)
            memcpy(to + i * sizeof(uint32_t), &(uint32_t){(uint32_t)(first + i * step)}, sizeof(uint32_t));
    else
        for (size_t i = 0; i < count; i++)
            memcpy(to + i * sizeof(uint64_t), &(uint64_t){first + i * step}, sizeof(uint64_t));
}

#endif
