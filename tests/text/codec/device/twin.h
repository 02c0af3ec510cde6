/* The calls on buffers and on a device's engine, each held to what the host does. */
#ifndef CLEAT_TESTS_CODEC_DEVICE_TWIN_H
#define CLEAT_TESTS_CODEC_DEVICE_TWIN_H

#include "text/codec/harness.h"

/* The engine that TEST_DEVICE names, or "opencl-cpu". Exits with EXIT_SKIPPED if there is none.
 * The default engine becomes the host. */
cleat_engine *open_device(void);

/* A range of a buffer, with guard bytes before it and, unless it starts the buffer, after it. */
typedef struct fenced {
    cleat_engine *engine;
    cl_mem buffer;
    size_t offset, bytes;
} fenced;

/* `inside` may be NULL. */
fenced fence(cleat_engine *engine, const void *inside, size_t bytes, size_t offset);

/* Checks that all but the first `touched` bytes are as they were made, releases the buffer, and returns the first
 * `bytes`. */
blob unfence(fenced range, size_t touched, size_t bytes);

/* The input and the output start at these offsets. Output is only of use after CLEAT_OK. */
typedef struct offsets {
    size_t from, to;
} offsets;

cleat_status pack_resident(cleat_engine *engine, const cleat_pack_dictionary *dictionary, unsigned flags, blob data,
                           offsets at, size_t capacity, blob *packed);
cleat_status unpack_resident(cleat_engine *engine, const cleat_pack_dictionary *shared, blob packed, offsets at,
                             size_t capacity, blob *data);

/* From host memory and from a buffer, the device gives the host's bytes, or the host's error word for word. */
void assert_packs_as_host(cleat_engine *engine, const cleat_pack_dictionary *dictionary, unsigned flags, blob data,
                          offsets at);
void assert_unpacks_as_host(cleat_engine *engine, const cleat_pack_dictionary *shared, blob packed, offsets at);

#endif
