/* Batches of segments, and the check of their sorts against the reference. */
#ifndef CLEAT_TESTS_SORT_SEGMENTS_BATCHES_H
#define CLEAT_TESTS_SORT_SEGMENTS_BATCHES_H

#include "support/keys.h"

typedef enum length_mix {
    LENGTHS_TINY,       /* 0 to 40 */
    LENGTHS_AT_BORDERS, /* each power of two, and one less and one more */
    LENGTHS_ANY,        /* spread evenly over their logarithm */
    LENGTHS_ONE_HUGE,   /* most of the keys, among tiny ones */
    LENGTHS_NEARLY_ALL_EMPTY,
    LENGTH_MIXES
} length_mix;

/* A few keys at each end lie in no segment. */
typedef struct batch {
    cleat_type type, offset_type;
    unsigned flags;
    uint64_t seed;
    size_t count, segments;
    size_t *bounds;
    void *offsets;      /* the bounds, as `offset_type` */
    void *input, *keys; /* the same at first */
} batch;

/* The seed also picks the direction, the offsets' type and the keys' shape. */
batch make_batch(size_t count, cleat_type type, length_mix mix, uint64_t seed);
void free_batch(batch *used);

void set_offset(batch *in, size_t index, int64_t offset);

cleat_status sort_batch(cleat_engine *engine, batch *unsorted);

void assert_batch_sorted(const batch *sorted);
void assert_batch_untouched(const batch *refused);

#endif
