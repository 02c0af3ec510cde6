/* Bulk copies through a cleat_accessor. */
#ifndef CLEAT_BASE_ACCESSOR_H
#define CLEAT_BASE_ACCESSOR_H

#include <stdbool.h>

#include <cleat/accessor.h>
#include <cleat/status.h>

/* Plain memory as an accessor, open to every thread. */
cleat_accessor cleat_accessor_of(void *memory);

/* Copy the first `bytes`, on up to `threads` threads where the size repays them. */
cleat_status cleat_accessor_read(const cleat_accessor *from, void *to, size_t bytes, unsigned threads);
cleat_status cleat_accessor_write(const cleat_accessor *to, const void *from, size_t bytes, unsigned threads);

/* Copy one range, piece by piece, on this thread. */
cleat_status cleat_accessor_read_range(const cleat_accessor *from, size_t offset, void *to, size_t bytes);
cleat_status cleat_accessor_write_range(const cleat_accessor *to, size_t offset, const void *from, size_t bytes);

/* How many of `threads` the accessor admits and a copy of `bytes` repays; at least 1. */
unsigned cleat_accessor_threads(const cleat_accessor *accessor, size_t bytes, unsigned threads);

/* Claims some work and does it, or clears `*more` if there is none left for this thread. */
typedef cleat_status (*cleat_accessor_step)(void *context, bool *more);

/* Repeats `step` on this thread, and on pool threads between their `enter` and `leave`. The first failure stops all,
 * and becomes this thread's. `threads` comes from cleat_accessor_threads. */
cleat_status cleat_accessor_run(const cleat_accessor *accessor, unsigned threads, cleat_accessor_step step,
                                void *context);

#endif
