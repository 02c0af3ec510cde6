/* The sort on the host's processors. */
#ifndef CLEAT_SORT_HOST_HOST_SORT_H
#define CLEAT_SORT_HOST_HOST_SORT_H

#include <stdbool.h>

#include <cleat/types.h>

#include "base/cpu.h"

/* Sorts in place, with `isa`, which the machine must have, on up to `threads` threads.
 * Cannot fail: what little memory it asks for, it can do without. */
void cleat_host_sort(void *keys, size_t count, cleat_type type, bool descending, cleat_isa isa, unsigned threads);

/* Sorts the keys from bounds[i] up to bounds[i + 1], for each i below `segments`, on this thread. */
void cleat_host_sort_each(void *keys, const size_t *bounds, size_t segments, cleat_type type, bool descending,
                          cleat_isa isa);

/* If the keys are in order already, or in the opposite order, finishes the sort and returns true.
 * Otherwise changes nothing, and on most inputs finds that out within a few keys. */
bool cleat_host_sort_if_monotonic(void *keys, size_t count, cleat_type type, bool descending, cleat_isa isa);

#endif
