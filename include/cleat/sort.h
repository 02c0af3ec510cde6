/* Sorting. Floats order as in Java: -0.0 before 0.0, and NaNs last with their bits kept. */
#ifndef CLEAT_SORT_H
#define CLEAT_SORT_H

#include <cleat/accessor.h>
#include <cleat/engine.h>

/* Reverses the order of the numbers. NaNs stay last. */
#define CLEAT_DESCENDING 1u

/* Sorts `count` keys in place; they must be aligned to their size. Thread-safe.
 * Keys that a device cannot hold are sorted in pieces. After a failure the keys are all still there, in some order. */
CLEAT_API cleat_status cleat_sort(cleat_engine *engine, void *keys, size_t count, cleat_type type, unsigned flags);

/* As cleat_sort, for keys behind an accessor. It takes one copy of them in native memory.
 * Only a failing `write` can lose keys. */
CLEAT_API cleat_status cleat_sort_accessor(cleat_engine *engine, const cleat_accessor *keys, size_t count,
                                           cleat_type type, unsigned flags);

/* Enqueues a sort of `count` keys of a buffer, from element `offset`, on the engine's queue. The sort starts after the
 * `wait` events. `done`, unless NULL, receives an event that the caller releases; it is NULL if the call fails.
 * Never waits for the device, so `wait` may hold an unset user event. Thread-safe.
 * After a failure on the device the range is undefined, and `done` carries the error. */
CLEAT_API cleat_status cleat_sort_buffer(cleat_engine *engine, cl_mem keys, size_t offset, size_t count,
                                         cleat_type type, unsigned flags, cl_uint wait_count, const cl_event *wait,
                                         cl_event *done);

#endif
