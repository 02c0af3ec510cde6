/* Seeded keys of every type and shape, and the reference that sorts are compared with. */
#ifndef CLEAT_TESTS_KEYS_H
#define CLEAT_TESTS_KEYS_H

#include <cleat/cleat.h>

typedef enum key_shape {
    KEYS_RANDOM_BITS, /* as floats: every exponent, and NaNs of both signs */
    KEYS_BELL,
    KEYS_ZIPF,
    KEYS_FEW_VALUES,
    KEYS_EQUAL,
    KEYS_ONE_OUTLIER,
    KEYS_ASCENDING,
    KEYS_DESCENDING,
    KEYS_NEARLY_SORTED,
    KEYS_ORGAN_PIPE,
    KEYS_SAWTOOTH,
    KEYS_LOW_BITS,
    KEYS_HIGH_BITS,
    KEYS_CLUSTERS, /* clusters within clusters, which defeat interpolation at every scale */
    KEYS_EXTREMES, /* the ends of the range, zeros, infinities and NaNs */
    KEY_SHAPES
} key_shape;

uint64_t next_random(uint64_t *seed);

void fill_keys(void *keys, size_t count, cleat_type type, key_shape shape, uint64_t seed);

/* NULL if `sorted` is what qsort makes of `input`, with NaNs in any order; else the first difference, in words. */
const char *sort_mismatch(const void *input, const void *sorted, size_t count, cleat_type type, unsigned flags);

/* The position of each key in the stable order, by qsort with ties broken by position. The caller frees it. */
size_t *stable_order(const void *keys, size_t count, cleat_type type, unsigned flags);

#endif
