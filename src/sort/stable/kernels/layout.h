/* What the host and the stable sort's kernels agree on. Both compile this file. */
#ifndef CLEAT_SORT_STABLE_KERNELS_LAYOUT_H
#define CLEAT_SORT_STABLE_KERNELS_LAYOUT_H

#ifndef __OPENCL_VERSION__
#include "sort/kernels/layout.h"
#endif

/* A pass sorts by one byte. */
#define STABLE_BINS 256

/* The last argument of every kernel. */
typedef struct stable_call {
    sort_coding coding;
    sort_u64 greatest; /* the coded keys above this are NaNs */
    sort_u64 count;    /* 0 is a probe, which touches no memory */
    sort_u64 key_offset, value_offset;
    sort_u64 payload_bytes; /* gather_payloads only */

    /* Byte offsets in the work buffer, which starts with a stable_state. */
    sort_u64 surveys_at, chunk_counts_at, chunk_places_at, tile_counts_at;

    sort_u32 tiles, chunk_tiles, chunks; /* a chunk is the tiles that one group counts */
    sort_u32 pass, passes;
    sort_u32 makes_indices;  /* the values are not read: the first pass gives each key its index */
    sort_u32 keeps_keys;     /* the caller's keys are only read */
    sort_u32 widens_indices; /* the last pass writes 64 bits for each value of 32 */
} stable_call;

typedef struct stable_state {
    sort_u32 moves; /* a bit for each pass that runs */
} stable_state;

#endif
