/* Stable sorts: of payloads by their keys, and of indices. Keys order as in cleat/sort.h. Equal keys keep their input
 * order, descending too, and so do NaNs, which are all equal whatever their bits. Every call is thread-safe. */
#ifndef CLEAT_SORT_BY_KEY_H
#define CLEAT_SORT_BY_KEY_H

#include <cleat/sort.h>

/* Sorts `count` keys in place, and moves each one's payload with it. Keys must be aligned to their size. A payload has
 * any size from 1 byte, and any alignment; 4 and 8 bytes are the fastest. The two arrays must not overlap.
 * After a failure every key is still there with its payload, and equal keys are in their order. */
CLEAT_API cleat_status cleat_sort_by_key(cleat_engine *engine, void *keys, void *payloads, size_t count,
                                         cleat_type type, size_t payload_bytes, unsigned flags);

/* Writes the order of the keys: indices[i] is the position of the key that sorts i-th. The keys stay as they are.
 * `index_type` is CLEAT_I32, CLEAT_U32, CLEAT_I64 or CLEAT_U64, and must be able to hold count - 1. Both arrays must be
 * aligned to their elements, and must not overlap. After a failure the indices are undefined. */
CLEAT_API cleat_status cleat_argsort(cleat_engine *engine, const void *keys, void *indices, size_t count,
                                     cleat_type type, cleat_type index_type, unsigned flags);

/* As cleat_sort_by_key, behind accessors. A piece may begin or end inside a payload, unless that has 1, 2, 4 or 8
 * bytes. Only a failing `write` can lose keys or payloads, or part them. */
CLEAT_API cleat_status cleat_sort_by_key_accessor(cleat_engine *engine, const cleat_accessor *keys,
                                                  const cleat_accessor *payloads, size_t count, cleat_type type,
                                                  size_t payload_bytes, unsigned flags);

/* As cleat_argsort, behind accessors. The keys need no `write`. */
CLEAT_API cleat_status cleat_argsort_accessor(cleat_engine *engine, const cleat_accessor *keys,
                                              const cleat_accessor *indices, size_t count, cleat_type type,
                                              cleat_type index_type, unsigned flags);

/* The same on the engine's queue, with events as for cleat_sort_buffer: they never wait for the device. Each offset
 * counts the elements of its own range. The two ranges may lie in one buffer, but must not overlap. Kernels read
 * and write a range of indices.
 * After a failure on the device the ranges that the call writes are undefined, and `done` carries the error. */
CLEAT_API cleat_status cleat_sort_by_key_buffer(cleat_engine *engine, cl_mem keys, size_t key_offset, cl_mem payloads,
                                                size_t payload_offset, size_t count, cleat_type type,
                                                size_t payload_bytes, unsigned flags, cl_uint wait_count,
                                                const cl_event *wait, cl_event *done);

CLEAT_API cleat_status cleat_argsort_buffer(cleat_engine *engine, cl_mem keys, size_t key_offset, cl_mem indices,
                                            size_t index_offset, size_t count, cleat_type type, cleat_type index_type,
                                            unsigned flags, cl_uint wait_count, const cl_event *wait, cl_event *done);

#endif
