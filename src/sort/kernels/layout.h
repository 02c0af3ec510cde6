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

/* An item finds the bins of this many keys together, so that the reads of their searches overlap. */
#define SORT_BATCH_KEYS 4

/* The estimate of the first level's bins reads this many neighbouring keys at a time. */
#define SORT_CLUMP_KEYS 16

/* Keys that one work-item sorts in its registers. */
#define SORT_BLOCK_KEYS 16

/* A merge's search in global memory takes longer than a tile does, so a group does this many tiles' at once. */
#define SORT_SEARCHED_TILES 31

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
    sort_u32 first_bins, first_tiles;
    sort_u32 job_capacity; /* the most keys that a group can sort */
    sort_u32 job_keys;     /* the size of bin to aim for, a little less */
    sort_u32 segment_keys; /* past the first level, a bin is partitioned again only if it is larger */
    sort_u32 count_groups; /* groups in this level's count_keys launch */
    sort_u32 seed;
    sort_u32 stride;     /* unless 0, the first level counts only one key in so many */
    sort_u32 slack_keys; /* then the scratch holds this many more than `count` */
    sort_u32 on_trial;   /* scatter_keys: a bin may have too little room */

    /* Byte offsets in the work buffer, which starts with a sort_state. Pairs alternate by level. */
    sort_u32 splitters_at, cells_at, rooms_at, extents_at, jobs_at, merges_at;
    sort_u32 segments_at, segments_bytes, tiles_at, tiles_bytes, counters_at, counters_bytes;
} sort_call;

/* Mostly the lengths of the work lists. */
typedef struct sort_state {
    sort_u32 segments[SORT_MAX_LEVELS + 1], tiles[SORT_MAX_LEVELS + 1];
    sort_u32 jobs, merges;
    sort_u32 overflowed;               /* the trial failed */
    sort_u32 seems_sorted, disordered; /* what sample_keys suspects, and what check_order finds */
} sort_state;

/* A range that a level partitions. Keys outside [low, high], which may be guesses, go to the bins at the ends. */
typedef struct sort_segment {
    sort_u64 low, high;
    sort_u32 begin, count;
    sort_u32 gap; /* how much further on it lies in the scratch than in the keys */
    sort_u32 bins, first_tile, tiles;
    sort_u32 search_reach; /* 0 if the bins are of equal width; else the search's span, a power of two */
    sort_u32 logarithmic;  /* the search's cells widen from `low` on */
    sort_u32 all_equal;    /* so that scatter_keys leaves them where they are */
    sort_u32 unused;       /* pads it alike for every compiler */
} sort_segment;

/* A group's share of a segment: those of the keys from `origin` on that lie in [begin, begin + count). */
typedef struct sort_tile {
    sort_u32 origin, begin, count, segment;
} sort_tile;

typedef struct sort_extent {
    sort_u64 low, high;
} sort_extent;

/* A range that one group sorts or merges. It ends up in the keys. */
typedef struct sort_job {
    sort_u32 begin, count, gap, in_scratch;
} sort_job;

#endif
