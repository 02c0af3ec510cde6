/* Sorting many independent lists in one call. The order and the flags are those of cleat/sort.h.
 *
 * `offsets` has `segments` + 1 entries of `offset_type`: CLEAT_I32, CLEAT_U32, CLEAT_I64 or CLEAT_U64. Segment i is the
 * keys from offsets[i] up to, but without, offsets[i + 1], and may have any length, or none. Offsets must not decrease,
 * nor lie outside 0 to `count`, nor share memory with the keys. Keys before the first offset, or from the last on, stay
 * as they are. With no segments `offsets` is not read, and may be NULL. All calls are thread-safe. */
#ifndef CLEAT_SORT_SEGMENTS_H
#define CLEAT_SORT_SEGMENTS_H

#include <cleat/sort.h>

/* Sorts each segment in place. Keys and offsets must be aligned to their sizes. Bad offsets are refused before any key
 * moves. After another failure each segment still has its keys, in some order. */
CLEAT_API cleat_status cleat_sort_segments(cleat_engine *engine, void *keys, size_t count, cleat_type type,
                                           const void *offsets, size_t segments, cleat_type offset_type,
                                           unsigned flags);

/* The same behind accessors. It takes one copy of both in native memory, and needs no `write` for the offsets.
 * Only a failing `write` can lose keys. */
CLEAT_API cleat_status cleat_sort_segments_accessor(cleat_engine *engine, const cleat_accessor *keys, size_t count,
                                                    cleat_type type, const cleat_accessor *offsets, size_t segments,
                                                    cleat_type offset_type, unsigned flags);

/* The same for buffers, enqueued as cleat_sort_buffer is: it never waits for the device. The `count` keys start at
 * element `key_offset`, and offsets count from there; the offsets themselves start at element `offsets_offset`.
 *
 * Only the device sees the offsets, so it checks them all before it moves a key, and if one is bad it moves none.
 * `verdict`, unless NULL, is a buffer whose first 8 bytes receive a uint64_t: 0 if the keys were sorted, else 1 + the
 * index of the first bad offset. `done` completes normally either way. */
CLEAT_API cleat_status cleat_sort_segments_buffer(cleat_engine *engine, cl_mem keys, size_t key_offset, size_t count,
                                                  cleat_type type, cl_mem offsets, size_t offsets_offset,
                                                  size_t segments, cleat_type offset_type, unsigned flags,
                                                  cl_mem verdict, cl_uint wait_count, const cl_event *wait,
                                                  cl_event *done);

#endif
