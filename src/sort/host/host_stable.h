/* The stable sorts on the host's processors. Equal keys keep their order in both directions, and so do NaNs, whatever
 * their bits, which come last. Both functions use `isa`, which the machine must have, and up to `threads` threads.
 * They fail only for want of memory, and then have changed nothing. */
#ifndef CLEAT_SORT_HOST_HOST_STABLE_H
#define CLEAT_SORT_HOST_HOST_STABLE_H

#include <stdbool.h>

#include <cleat/status.h>
#include <cleat/types.h>

#include "base/cpu.h"

/* Writes the place of each key, in sorted order, as an integer of `index_bytes`: 8, or 4 for up to 2^32 keys. */
cleat_status cleat_host_argsort(const void *keys, void *indices, size_t index_bytes, size_t count, cleat_type type,
                                bool descending, cleat_isa isa, unsigned threads);

/* Sorts the keys in place, and moves a payload with each. Payloads have any size above 0, and need no alignment. */
cleat_status cleat_host_sort_by_key(void *keys, void *payloads, size_t payload_bytes, size_t count, cleat_type type,
                                    bool descending, cleat_isa isa, unsigned threads);

#endif
