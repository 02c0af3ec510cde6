/* What the host and the sort's kernels agree on. Both compile this file. */
#ifndef CLEAT_SORT_KERNELS_LAYOUT_H
#define CLEAT_SORT_KERNELS_LAYOUT_H

typedef unsigned sort_u32;
#ifdef __OPENCL_VERSION__
typedef ulong sort_u64;
#else
typedef unsigned long long sort_u64;
#endif

#define SORT_MAX_LEVELS 4

/* Every group updates the first level's counters, and atomic operations on one cache line take turns.
 * So those counters lie this many words apart. */
#define SORT_FIRST_COUNTER_STRIDE 32

/* Keys that one work-item sorts in its registers. */
#define SORT_BLOCK_KEYS 16

/* A key's bits x map one to one, and in sorting order, to the unsigned number
 * (y ^ (y is negative ? negative_flip : 0)) + bias, where y = x ^ flip. */
typedef struct sort_coding {
    sort_u64 flip, negative_flip, bias;
} sort_coding;

/* The last argument of every kernel. */
typedef struct sort_call {
    sort_coding coding;
    sort_u64 offset, count; /* of the keys. A count of 0 is a probe, which touches no memory */
    sort_u64 run_keys;      /* merge_pieces: the length of its sorted inputs */
    sort_u32 level, levels; /* no levels: one group sorts all the keys */
    sort_u32 first_bins;
    sort_u32 job_capacity; /* the most keys that a group can sort */
    sort_u32 job_keys;     /* the size of bin to aim for, a little less */
    sort_u32 segment_keys; /* past the first level, a bin is partitioned again only if it is larger */
    sort_u32 count_groups; /* groups in this level's count_keys launch */
    sort_u32 seed;

    /* Byte offsets in the work buffer, which starts with a sort_state. Pairs alternate by level. */
    sort_u32 splitters_at, cells_at, extents_at, jobs_at, merges_at;
    sort_u32 segments_at, segments_bytes, tiles_at, tiles_bytes, counters_at, counters_bytes;
    sort_u32 unused;
} sort_call;

/* The lengths of the work lists. */
typedef struct sort_state {
    sort_u32 segments[SORT_MAX_LEVELS + 1], tiles[SORT_MAX_LEVELS + 1];
    sort_u32 jobs, merges;
} sort_state;

/* A range that a level partitions. Its keys lie in [low, high], but for the first level, whose bounds are guesses. */
typedef struct sort_segment {
    sort_u64 low, high;
    sort_u32 begin, count, bins, first_tile;
    sort_u32 search_reach; /* 0 if the bins are of equal width; else the search's span, a power of two */
    sort_u32 all_equal;
} sort_segment;

/* A group's share of a segment: those of the keys from `origin` on that lie in [begin, begin + count). */
typedef struct sort_tile {
    sort_u32 origin, begin, count, segment;
} sort_tile;

typedef struct sort_extent {
    sort_u64 low, high;
} sort_extent;

/* A range that one group sorts or merges. */
typedef struct sort_job {
    sort_u32 begin, count, from_scratch, to_scratch;
} sort_job;

#endif
