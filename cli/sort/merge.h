/* Sorted runs in temporary storage, and their merge. */
#ifndef CLEAT_CLI_SORT_MERGE_H
#define CLEAT_CLI_SORT_MERGE_H

#include "sort/batch.h"
#include "sort/spill.h"

typedef struct run {
    cleat_type type; /* the merge's, or an integer type whose keys keep their order in that */
    uint64_t count;
    spill_extent keys, indices;
} run;

/* An empty run with room for `most_keys`. */
run run_create(const sort_plan *plan, spill *store, cleat_type type, uint64_t most_keys);
void run_append(run *to, const key_batch *batch);

enum { MAX_MERGED_RUNS = 512 };

/* The part of a run that is in memory. */
typedef struct run_window {
    run source;
    uint64_t loaded, discarded; /* keys of the source */
    char *keys, *indices;
    size_t next, end;
} run_window;

typedef struct merge {
    const sort_plan *plan;
    cleat_type type;
    key_ranking ranking;
    repeat_filter repeats;
    buffer memory; /* of all windows */
    size_t window_keys, run_count;
    run_window windows[MAX_MERGED_RUNS];
} merge;

/* How many runs one merge takes, if it and its batches may hold `capacity` keys. */
size_t merge_width(size_t capacity);

/* Of equal keys, those of earlier runs come first. The runs are used up. */
void merge_open(merge *all, const sort_plan *plan, cleat_type type, size_t capacity, const run *runs, size_t run_count);

/* Replaces the batch with the next keys, which may be none. At the end it frees the merge, and returns false. */
bool merge_next(merge *all, key_batch *batch);

#endif
