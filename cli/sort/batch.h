/* As many keys as are sorted at once. */
#ifndef CLEAT_CLI_SORT_BATCH_H
#define CLEAT_CLI_SORT_BATCH_H

#include <cleat/engine.h>

#include "numbers/keys.h"

enum { INDEX_BYTES = sizeof(int64_t) };

typedef struct sort_plan {
    bool reverse, unique, indices;
    size_t memory_bytes; /* for keys and indices, and what sorting them takes */
    cleat_engine *engine;
    cleat_engine *host; /* if `engine` is auto, for when memory is too short for a GPU's driver and copies; else NULL */
} sort_plan;

typedef struct key_batch {
    key_array keys;
    buffer indices; /* each key's place in the input, if the plan has them */
} key_batch;

/* How many keys of that size a batch may hold. */
size_t batch_capacity(const sort_plan *plan, size_t key_bytes);

/* Whether auto must keep to the host with so many keys. */
bool lacks_room_for_gpu(const sort_plan *plan, cleat_type type, uint64_t count);

/* Gives the keys the indices from `first` on. */
void number_batch(key_batch *batch, uint64_t first);

/* Stable, if there are indices. */
void sort_batch(const sort_plan *plan, key_batch *batch);

/* The last key that was seen, if any. */
typedef struct repeat_filter {
    bool has_seen;
    uint64_t rank;
} repeat_filter;

/* Of sorted keys, drops each that equals the one before it. -0.0 and 0.0 differ, and all NaNs are equal. */
void drop_repeats(key_batch *batch, repeat_filter *filter);

void batch_free(key_batch *batch);

#endif
