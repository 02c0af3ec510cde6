/* What the host and the matcher's kernels agree on. Both compile this file. */
#ifndef CLEAT_TEXT_MATCH_KERNELS_LAYOUT_H
#define CLEAT_TEXT_MATCH_KERNELS_LAYOUT_H

typedef unsigned match_u32;
#ifdef __OPENCL_VERSION__
typedef ulong match_u64;
#else
typedef unsigned long long match_u64;
#endif

/* An item reads its chunk of the text a block at a time. Blocks are aligned in the buffer. */
#define MATCH_BLOCK_BYTES 64

/* States are numbered level by level. A move is twice its state's number, plus 1 if a word starts there.
 * The first states have a row of moves, one for each class of byte. The others have only this. */
typedef struct match_node {
    match_u32 first_child; /* the children end where the next node's start */
    match_u32 fallback;
} match_node;

/* Byte offsets in the buffer of tables, and their shape. */
typedef struct match_tables {
    match_u64 moves_at, classes_at, ranks_at, nodes_at, labels_at, words_at;
    match_u64 shorter_at; /* for the query's border */
    match_u32 classes, rows, longest, unused;
} match_tables;

/* The start of the work buffer. */
typedef struct match_state {
    match_u32 sum;    /* of the latest add_up */
    match_u32 resume; /* the end of a batch's last leftmost-longest match, or less than its last start */
} match_state;

/* The last argument of every kernel. Positions count from byte `base` of the text's buffer. */
typedef struct match_call {
    match_tables tables;
    match_u64 base;
    match_u64 origin;               /* what a match at position 0 reports */
    match_u64 written, capacity;    /* of the buffer of matches */
    match_u32 begin, from, to, end; /* the text is [begin, end), and matches start in [from, to) */
    match_u32 chunks, chunk_blocks; /* 0 chunks: a probe, which touches no memory */
    match_u32 border;               /* a cleat_border */
    match_u32 takes_all;            /* the words that are prefixes of a hit's count too */
    match_u32 first_hit, hits;      /* the batch, among the window's */
    match_u32 stretch_hits, resume; /* for leftmost-longest */
    match_u32 sums_at, sum_count;   /* add_up's input. This and the next are in words of the work buffer */
    match_u32 chunk_sums_at, chunk_ends_at, block_moves_at;
    match_u32 tallies_at; /* 0 for no counts by word */
} match_call;

#endif
