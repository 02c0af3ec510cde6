/* What the host and the segmented sort's kernels agree on. Both compile this file, after the sort's layout.h. */
#ifndef CLEAT_SORT_SEGMENTS_KERNELS_SEGMENTS_LAYOUT_H
#define CLEAT_SORT_SEGMENTS_KERNELS_SEGMENTS_LAYOUT_H

/* A group plans a batch of this many segments for each of its items. */
#define SEGMENTS_PER_ITEM 4

/* The last argument of every kernel. With all of it zero, a kernel touches no memory. */
typedef struct segments_call {
    sort_coding coding;
    sort_u64 key_offset, count, offsets_offset, segments; /* in elements */
    sort_u64 spans_at, jobs_at, pieces_at; /* bytes into the work buffer, which starts with a segments_state */
    sort_u32 batches, job_capacity, piece_capacity;
    sort_u32 offset_bytes, offsets_are_signed;
    sort_u32 gives_verdict;
    sort_u32 pass;   /* of merging */
    sort_u32 unused; /* pads it alike for every compiler */
} segments_call;

#define SEGMENTS_MAX_PASSES 32

typedef struct segments_state {
    sort_u32 first_bad_batch; /* UINT_MAX if all the offsets are good */
    sort_u32 has_tiny, jobs, pieces;
    sort_u32 passes; /* that the longest segment takes */

    /* The shares of each pass, where one launch makes them all. */
    sort_u32 claimed[SEGMENTS_MAX_PASSES], finished[SEGMENTS_MAX_PASSES];
} segments_state;

/* A segment of a job: where it begins, above its length in the lowest bits. */
typedef sort_u64 segments_span;
#define SEGMENTS_COUNT_BITS 16

/* A tile's worth of spans, each of which gets 2^item_bits items. */
typedef struct segments_job {
    sort_u64 first_span;
    sort_u32 spans, item_bits;
} segments_job;

/* Tile `index` of a segment that is longer than half of one. */
typedef struct segments_piece {
    sort_u64 begin, count; /* of the segment */
    sort_u32 index, passes;
} segments_piece;

#endif
