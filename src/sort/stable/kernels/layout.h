/* What the host and the stable sort's kernels agree on. Both compile this file, after the plain sort's layout.h:
 * a program that names another file is not cached. */
#ifndef CLEAT_SORT_STABLE_KERNELS_LAYOUT_H
#define CLEAT_SORT_STABLE_KERNELS_LAYOUT_H

/* A pass sorts by one byte. */
#define STABLE_BINS       256
#define STABLE_MAX_PASSES 8

/* Memory takes whole sectors of 32 bytes far faster than parts of them. This many keys, or values, fill one or two. */
#define STABLE_SECTOR_KEYS 8

/* A tile's run of keys with one digit is written in pieces, which end at the ends of sectors. */
#define STABLE_PIECES(run_keys, piece_keys) (((run_keys) + STABLE_SECTOR_KEYS + (piece_keys)-2) / (piece_keys))
#define STABLE_MAX_PIECES(tile_keys, piece_keys)                                                                       \
    (((tile_keys) + STABLE_BINS * (STABLE_SECTOR_KEYS + (piece_keys)-2)) / (piece_keys))

/* chained.cl keeps this many bits beside a place, in the same word. */
#define STABLE_STAGE_BITS 2

/* The last argument of every kernel. */
typedef struct stable_call {
    sort_coding coding;
    sort_u64 greatest; /* the coded keys above this are NaNs */
    sort_u64 count;    /* 0 is a probe, which touches no memory */
    sort_u64 key_offset, value_offset;
    sort_u64 payload_bytes; /* gather_payloads only */

    /* Byte offsets in the work buffer, which starts with a stable_state. */
    sort_u64 surveys_at, chunk_counts_at, chunk_places_at, tile_counts_at; /* planned.cl */
    sort_u64 digit_places_at, notices_at;                                  /* chained.cl */

    sort_u32 tiles, chunk_keys, chunks; /* a chunk is the keys that one group counts */
    sort_u32 pass, passes;
    sort_u32 makes_indices;  /* the values are not read: the first pass gives each key its index */
    sort_u32 keeps_keys;     /* the caller's keys are only read */
    sort_u32 widens_indices; /* the last pass writes 64 bits for each value of 32 */
} stable_call;

typedef struct stable_state {
    sort_u32 survey;
    sort_u32 tickets[STABLE_MAX_PASSES];
} stable_state;

#endif
