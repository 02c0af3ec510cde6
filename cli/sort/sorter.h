/* Takes in any number of keys, and hands them back in order. What memory cannot hold goes through temporary files. */
#ifndef CLEAT_CLI_SORT_SORTER_H
#define CLEAT_CLI_SORT_SORTER_H

#include "sort/merge.h"

/* Set `plan`, and any folders of `store`, before sorter_begin; the rest starts as zeros. */
typedef struct sorter {
    sort_plan plan;
    spill store;

    key_batch batch; /* readers append to its keys */
    size_t capacity;
    bool may_widen;
    buffer negative_zeros; /* a bit for each key, up to the last that is set */
    uint64_t spilled_keys;

    buffer runs, doubts;
    size_t first_runs; /* before any was merged */
    bool is_draining;
    merge last_merge;
} sorter;

/* With `may_widen`, the reader may call change_key_type on the batch at any time. `expected_keys` may be 0. */
void sorter_begin(sorter *all, cleat_type type, bool may_widen, uint64_t expected_keys);

/* How many keys the reader may append now: at least one. */
size_t sorter_room(sorter *all);

/* The integer 0 at this place in the batch was written "-0", which matters if the keys end up as floats. */
void sorter_note_negative_zero(sorter *all, size_t place);

/* All that were taken in, up to sorter_finish. */
uint64_t sorter_key_count(const sorter *all);

/* Ends the input, and does all but the last merge. */
void sorter_finish(sorter *all);

/* How many keys will come out. Under `unique` that may take a merge of its own. It comes before sorter_next. */
uint64_t sorter_count_results(sorter *all);

/* The next keys in order, which the caller may change; NULL, with all memory freed, after the last. */
key_batch *sorter_next(sorter *all);

#endif
