/* Sorting through the public API, checked against the reference. */
#ifndef CLEAT_TESTS_SORTING_H
#define CLEAT_TESTS_SORTING_H

#include "support/keys.h"

void assert_sorts(cleat_engine *engine, size_t count, cleat_type type, key_shape shape, unsigned flags, uint64_t seed);

/* The device that CLEAT_DEVICE names. Exits as skipped if it is missing, but fails if CI is set and it is PoCL. */
cleat_engine *open_device_or_skip(void);

#endif
