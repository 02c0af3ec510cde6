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

/* Blocks unused for this long are freed, oldest first, until a pool keeps no more than CLEAT_POOL_KEPT_BYTES. */
#define CLEAT_POOL_IDLE_NS    UINT64_C(10000000000)
#define CLEAT_POOL_KEPT_BYTES ((size_t)64 << 20)

typedef enum cleat_pool_kind { CLEAT_POOL_DEVICE, CLEAT_POOL_PINNED } cleat_pool_kind;

/* A new pool has no limit. `device` must outlive it. */
cleat_status cleat_pool_create(const cleat_device *device, cleat_pool_kind kind, cleat_pool **pool);

/* Every block must have been given back. Those still in use are freed when their work ends. NULL is ignored. */
void cleat_pool_destroy(cleat_pool *pool);

/* The cap on what the pool holds, in use or not. */
void cleat_pool_set_limit(cleat_pool *pool, size_t bytes);
size_t cleat_pool_limit(cleat_pool *pool);
size_t cleat_pool_held_bytes(cleat_pool *pool);

/* Frees every idle block. False if there was none. */
bool cleat_pool_free_idle(cleat_pool *pool);

/* What the janitor does each second. True while the pool keeps more than CLEAT_POOL_KEPT_BYTES. */
bool cleat_pool_shrink(cleat_pool *pool, uint64_t now_ns);

#endif
