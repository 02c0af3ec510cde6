/* Finds which keys of several sorted runs come next in their stable merge, without merging them. */
#ifndef CLEAT_SORT_PIECES_CUT_H
#define CLEAT_SORT_PIECES_CUT_H

#include "sort/request.h"

/* Positions in one array of keys. A run's keys from `next` up to `end` are still to be merged. */
typedef struct cleat_run {
    size_t next, end;
    size_t cut;          /* the result */
    size_t above, trial; /* for the search */
} cleat_run;

/* Sets each run's `cut`, so that the keys from `next` up to it are together the first `wanted` of the merge. Of equal
 * keys, and of NaNs, those of earlier runs come first. The runs must have that many left. */
void cleat_cut_runs(const void *keys, cleat_type type, bool descending, cleat_run *runs, size_t run_count,
                    size_t wanted);

#endif
