/* Packing and unpacking from one buffer on a device to another, with the bytes and the errors of cleat/codec.h.
 *
 * The input is `bytes` of a buffer from byte `offset`. The output goes to `to` from byte `to_offset`, and nothing
 * outside its `capacity` bytes is touched. Any offsets will do, and the two ranges must not overlap. These calls run on
 * the engine's queue, after what it already holds, and return when they are done. All are thread-safe. */
#ifndef CLEAT_CODEC_BUFFER_H
#define CLEAT_CODEC_BUFFER_H

#include <cleat/codec.h>

/* As cleat_pack. Training runs on the host, so without a dictionary, or with CLEAT_PACK_EXTEND, the input is also
 * read back from the device. */
CLEAT_API cleat_status cleat_pack_buffer(cleat_engine *engine, const cleat_pack_dictionary *dictionary, unsigned flags,
                                         cl_mem data, size_t offset, size_t bytes, cl_mem to, size_t to_offset,
                                         size_t capacity, size_t *packed_bytes);

/* As cleat_unpacked_size, but it checks only how each frame starts and ends. */
CLEAT_API cleat_status cleat_unpacked_size_buffer(cleat_engine *engine, cl_mem packed, size_t offset, size_t bytes,
                                                  uint64_t *unpacked_bytes);

/* As cleat_unpack. Blocks are checked and unpacked on the device; only indexes and dictionaries visit the host. */
CLEAT_API cleat_status cleat_unpack_buffer(cleat_engine *engine, const cleat_pack_dictionary *shared, cl_mem packed,
                                           size_t offset, size_t bytes, cl_mem to, size_t to_offset, size_t capacity,
                                           size_t *unpacked_bytes);

#endif
