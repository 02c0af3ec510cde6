/* Buffers that cross the API: those that callers bring, and those made for them. */
#ifndef CLEAT_RUNTIME_BUFFER_H
#define CLEAT_RUNTIME_BUFFER_H

#include <cleat/buffer.h>

#include "runtime/transfer.h"

/* Refuses all but a buffer of the context, and gives its size and flags. `name` is for the message. */
cleat_status cleat_buffer_inspect(cl_context context, cl_mem buffer, const char *name, size_t *bytes,
                                  cl_mem_flags *flags);

/* Gives a new buffer its content. `whole` covers all of it, on a queue of the device's own, and has no `host`. */
typedef cleat_status (*cleat_buffer_filler)(const void *context, cleat_transfer whole);

/* A buffer of at least one byte, filled, which the caller releases. */
cleat_status cleat_buffer_create_filled(cleat_engine *engine, size_t bytes, cl_mem_flags flags,
                                        cleat_buffer_filler fill, const void *context, cl_mem *buffer);

/* Copy between plain memory and the transfer's range. Small ones skip the staging. */
cleat_status cleat_upload_memory(cleat_transfer transfer, const void *from);
cleat_status cleat_download_memory(cleat_transfer transfer, void *to);

#endif
