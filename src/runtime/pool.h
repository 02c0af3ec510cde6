/* Device memory and pinned host memory are slow to allocate, so blocks are kept for reuse. Thread-safe. */
#ifndef CLEAT_RUNTIME_POOL_H
#define CLEAT_RUNTIME_POOL_H

#include "runtime/device.h"

typedef struct cleat_block {
    cl_mem buffer;
    void *host; /* where a pinned block is mapped */
    size_t bytes;
} cleat_block;

/* A block of at least `bytes`, for commands on `queue`. A block whose last user is still pending is handed out only if
 * that user is on the same queue, and the queue is in order. Never waits for the device.
 * CLEAT_ERROR_MEMORY names the size and the limit that it passed. */
cleat_status cleat_pool_take(cleat_pool *pool, size_t bytes, cl_command_queue queue, cleat_block **block);

/* Returns a block, which is in use until `busy_until` has ended; NULL if it is idle. The pool retains the event.
 * A NULL block is ignored. */
void cleat_pool_give(cleat_pool *pool, cleat_block *block, cl_event busy_until);

#endif
