/* The offsets of a segmented sort, in host memory. */
#ifndef CLEAT_SORT_SEGMENTS_OFFSETS_H
#define CLEAT_SORT_SEGMENTS_OFFSETS_H

#include <cleat/status.h>

typedef struct cleat_offsets {
    const void *entries;
    size_t segments;
    cleat_type type;
} cleat_offsets;

/* A negative one comes out as more than any count. */
static inline uint64_t cleat_offset_at(const cleat_offsets *offsets, size_t index) {
    if (offsets->type == CLEAT_I32)
        return (uint64_t)((const int32_t *)offsets->entries)[index];
    if (offsets->type == CLEAT_U32)
        return ((const uint32_t *)offsets->entries)[index];
    return ((const uint64_t *)offsets->entries)[index];
}

/* Refuses offsets that decrease or lie outside 0 to `count`, and names the first. Gives the longest length. */
cleat_status cleat_offsets_check(const cleat_offsets *offsets, size_t count, size_t *longest);

#endif
