#include "runtime/pool.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "runtime/driver.h"
#include "runtime/janitor.h"

enum { MIN_GRANULE_BYTES = 4 << 10, MAX_GRANULE_BYTES = 8 << 20, TOLERATED_WASTE_BYTES = 64 << 10 };

typedef struct entry {
    cleat_block block; /* first, so that a block is its entry */
    cl_command_queue queue;
    /* The end of the last use. It stays while the block is lent, in case the borrower enqueues nothing. */
    cl_event busy_until;
    uint64_t given_ns;
    struct entry *next;
} entry;

struct cleat_pool {
    const cleat_device *device;
    cleat_pool_kind kind;
    cl_command_queue queue; /* for mapping and placing blocks, which must not wait behind other work */
    cleat_chore chore;

    pthread_mutex_t lock;
    entry *spares; /* given back, oldest first */
    size_t limit, held_bytes, spare_bytes;
};

static const struct {
    const char *memory, *limit;
} WORDS[] = {[CLEAT_POOL_DEVICE] = {"device memory", "CLEAT_LIMIT_DEVICE_BYTES"},
             [CLEAT_POOL_PINNED] = {"pinned memory", "CLEAT_LIMIT_PINNED_BYTES"}};

/* A failed event says nothing of the commands before it, so its block can be freed but not lent again. */
typedef enum usage { IDLE, PENDING, FAILED } usage;

static usage usage_of(entry *spare) {
    if (!spare->busy_until)
        return IDLE;
    cl_int status = CL_QUEUED; /* if the driver cannot say, the block may be in use */
    CL->clGetEventInfo(spare->busy_until, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status != CL_COMPLETE)
        return status < 0 ? FAILED : PENDING;
    CL->clReleaseEvent(spare->busy_until);
    spare->busy_until = NULL;
    return IDLE;
}

/* `pending` ends the block's last use, and is NULL if that is over. */
static void destroy_entry(const cleat_pool *pool, entry *spare, cl_event pending) {
    /* A driver keeps a buffer for the commands that name it, but transfers name only a pinned block's address. */
    if (spare->block.host && pending) {
        CL->clEnqueueUnmapMemObject(spare->queue, spare->block.buffer, spare->block.host, 1, &pending, NULL);
        CL->clFlush(spare->queue);
    } else if (spare->block.host) {
        CL->clEnqueueUnmapMemObject(pool->queue, spare->block.buffer, spare->block.host, 0, NULL, NULL);
        CL->clFinish(pool->queue);
    }
    if (spare->busy_until)
        CL->clReleaseEvent(spare->busy_until);
    CL->clReleaseMemObject(spare->block.buffer);
    free(spare);
}

static entry *unlink_spare(cleat_pool *pool, entry **link) {
    entry *spare = *link;
    *link = spare->next;
    pool->spare_bytes -= spare->block.bytes;
    return spare;
}

static void free_spare(cleat_pool *pool, entry **link) {
    pool->held_bytes -= (*link)->block.bytes;
    entry *spare = unlink_spare(pool, link);
    destroy_entry(pool, spare, usage_of(spare) == PENDING ? spare->busy_until : NULL);
}

/* Frees ended spares that were given back by `given_ns`, oldest first, until at most `kept_bytes` are spare. */
static bool free_spares(cleat_pool *pool, size_t kept_bytes, uint64_t given_ns) {
    size_t before = pool->spare_bytes;
    for (entry **link = &pool->spares; *link && pool->spare_bytes > kept_bytes;) {
        if ((*link)->given_ns <= given_ns && usage_of(*link) != PENDING)
            free_spare(pool, link);
        else
            link = &(*link)->next;
    }
    return pool->spare_bytes < before;
}

/* Whether `bytes` more fit under the limit, once as many spares as that takes are freed. If they cannot, none is. */
static bool make_room(cleat_pool *pool, size_t bytes) {
    size_t lent = pool->held_bytes - pool->spare_bytes;
    if (bytes > pool->limit || lent > pool->limit - bytes)
        return false;
    free_spares(pool, pool->limit - bytes - lent, UINT64_MAX);
    return pool->held_bytes <= pool->limit - bytes;
}

/* Jobs that keep growing would otherwise leave a trail of large blocks behind them. */
static void free_outgrown(cleat_pool *pool, size_t bytes) {
    for (entry **link = &pool->spares; *link;) {
        usage use = usage_of(*link);
        size_t size = (*link)->block.bytes;
        if (use == FAILED || (use == IDLE && size >= CLEAT_POOL_KEPT_BYTES && size < bytes))
            free_spare(pool, link);
        else
            link = &(*link)->next;
    }
}

static bool is_in_order(cl_command_queue queue) {
    cl_command_queue_properties properties = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    CL->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    return !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

/* The smallest spare that fits, and of those the newest, so that a surplus grows old. */
static entry *reuse(cleat_pool *pool, size_t bytes, size_t waste_bytes, cl_command_queue queue) {
    entry **best = NULL;
    for (entry **link = &pool->spares; *link; link = &(*link)->next) {
        size_t size = (*link)->block.bytes;
        if (size < bytes || size - bytes > waste_bytes || (best && size > (*best)->block.bytes))
            continue;
        usage use = usage_of(*link);
        if (use == IDLE || (use == PENDING && queue && (*link)->queue == queue && is_in_order(queue)))
            best = link;
    }
    return best ? unlink_spare(pool, best) : NULL;
}

/* Up by at most an eighth, so that jobs of nearly one size share a block. */
static size_t rounded(const cleat_pool *pool, size_t bytes) {
    size_t granule = MIN_GRANULE_BYTES;
    while (granule < MAX_GRANULE_BYTES && granule * 16 <= bytes)
        granule *= 2;
    size_t size = (bytes + granule - 1) / granule * granule;
    /* Near a limit the slack could be what the job's next block lacks. */
    bool roomy = size <= pool->device->traits.max_allocation_bytes && size <= pool->limit / 4;
    return roomy ? size : bytes;
}

static cl_int allocate(const cleat_pool *pool, cleat_block *block) {
    bool pinned = pool->kind == CLEAT_POOL_PINNED;
    cl_int code;
    block->buffer = CL->clCreateBuffer(pool->device->context, CL_MEM_READ_WRITE | (pinned ? CL_MEM_ALLOC_HOST_PTR : 0),
                                       block->bytes, NULL, &code);
    if (code != CL_SUCCESS)
        return code;
    if (pinned) {
        block->host = CL->clEnqueueMapBuffer(pool->queue, block->buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                             block->bytes, 0, NULL, NULL, &code);
    } else if (!pool->device->traits.shares_host_memory) {
        /* Drivers find memory for a buffer only at its first use. Make that now, while a failure can be retried. */
        code = CL->clEnqueueMigrateMemObjects(pool->queue, 1, &block->buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
                                              0, NULL, NULL);
        if (code == CL_SUCCESS)
            code = CL->clFinish(pool->queue);
    }
    if (code != CL_SUCCESS)
        CL->clReleaseMemObject(block->buffer);
    return code;
}

static void stop_holding(cleat_pool *pool, size_t bytes) {
    pthread_mutex_lock(&pool->lock);
    pool->held_bytes -= bytes;
    pthread_mutex_unlock(&pool->lock);
}

static cleat_status allocation_failure(const cleat_pool *pool, size_t bytes, cl_int code) {
    cleat_status status = cleat_check(code, "allocate");
    cleat_set_error(code, "%zu bytes of %s on %s: %s", bytes, WORDS[pool->kind].memory, pool->device->traits.name,
                    cleat_last_error());
    return code == CL_OUT_OF_RESOURCES ? CLEAT_ERROR_MEMORY : status;
}

/* Makes a block of `bytes` that are counted as held already. Pinning is slow, so this runs without the lock. */
static cleat_status create_entry(cleat_pool *pool, size_t bytes, entry **created) {
    cleat_block block = {.bytes = bytes};
    entry *fresh = cleat_allocate(sizeof *fresh);
    cl_int code = fresh ? allocate(pool, &block) : CL_OUT_OF_HOST_MEMORY;
    if (code != CL_SUCCESS && fresh && cleat_pool_free_idle(pool))
        code = allocate(pool, &block);
    if (code != CL_SUCCESS) {
        free(fresh);
        stop_holding(pool, bytes);
        return allocation_failure(pool, bytes, code);
    }
    cleat_log("allocated %zu bytes of %s", bytes, WORDS[pool->kind].memory);
    *fresh = (entry){.block = block};
    *created = fresh;
    return CLEAT_OK;
}

/* Finds a spare, or else leaves `*spare` NULL and counts a new block of `*bytes` as held. */
static cleat_status reuse_or_reserve(cleat_pool *pool, size_t *bytes, cl_command_queue queue, entry **spare) {
    *spare = reuse(pool, *bytes, *bytes + TOLERATED_WASTE_BYTES, queue);
    if (*spare)
        return CLEAT_OK;
    free_outgrown(pool, *bytes);
    size_t size = rounded(pool, *bytes);
    if (make_room(pool, size) || make_room(pool, size = *bytes)) {
        pool->held_bytes += size;
        *bytes = size;
        return CLEAT_OK;
    }
    *spare = reuse(pool, *bytes, SIZE_MAX, queue);
    if (*spare)
        return CLEAT_OK;
    return cleat_fail(CLEAT_ERROR_MEMORY, "%zu more bytes of %s, beside %zu held, would pass the limit of %zu (%s)",
                      *bytes, WORDS[pool->kind].memory, pool->held_bytes, pool->limit, WORDS[pool->kind].limit);
}

cleat_status cleat_pool_take(cleat_pool *pool, size_t bytes, cl_command_queue queue, cleat_block **block) {
    const cleat_traits *traits = &pool->device->traits;
    *block = NULL;
    if (bytes > traits->max_allocation_bytes)
        return cleat_fail(CLEAT_ERROR_MEMORY, "%zu bytes of %s are more than the largest allocation on %s, %llu", bytes,
                          WORDS[pool->kind].memory, traits->name, (unsigned long long)traits->max_allocation_bytes);
    bytes = bytes ? bytes : 1;

    entry *lent;
    pthread_mutex_lock(&pool->lock);
    cleat_status status = reuse_or_reserve(pool, &bytes, queue, &lent);
    pthread_mutex_unlock(&pool->lock);
    if (status == CLEAT_OK && !lent)
        status = create_entry(pool, bytes, &lent);
    if (status != CLEAT_OK)
        return status;
    lent->queue = queue;
    *block = &lent->block;
    return CLEAT_OK;
}

void cleat_pool_give(cleat_pool *pool, cleat_block *block, cl_event busy_until) {
    if (!block)
        return;
    entry *spare = (entry *)block;
    if (busy_until && CL->clRetainEvent(busy_until) != CL_SUCCESS) {
        /* Nothing could tell when the block is free to be lent again. */
        stop_holding(pool, block->bytes);
        destroy_entry(pool, spare, busy_until);
        return;
    }
    if (busy_until) {
        if (spare->busy_until)
            CL->clReleaseEvent(spare->busy_until);
        spare->busy_until = busy_until;
    }
    spare->given_ns = cleat_now_ns();
    spare->next = NULL;

    pthread_mutex_lock(&pool->lock);
    entry **last = &pool->spares;
    while (*last)
        last = &(*last)->next;
    *last = spare;
    pool->spare_bytes += block->bytes;
    make_room(pool, 0); /* the limit may have been lowered while the block was lent */
    bool has_surplus = pool->spare_bytes > CLEAT_POOL_KEPT_BYTES;
    pthread_mutex_unlock(&pool->lock);
    if (has_surplus)
        cleat_janitor_add(&pool->chore);
}

bool cleat_pool_free_idle(cleat_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    bool freed = free_spares(pool, 0, UINT64_MAX);
    pthread_mutex_unlock(&pool->lock);
    return freed;
}

bool cleat_pool_shrink(cleat_pool *pool, uint64_t now_ns) {
    pthread_mutex_lock(&pool->lock);
    if (now_ns >= CLEAT_POOL_IDLE_NS && free_spares(pool, CLEAT_POOL_KEPT_BYTES, now_ns - CLEAT_POOL_IDLE_NS))
        cleat_log("the pool of %s shrank to %zu bytes", WORDS[pool->kind].memory, pool->held_bytes);
    bool has_surplus = pool->spare_bytes > CLEAT_POOL_KEPT_BYTES;
    pthread_mutex_unlock(&pool->lock);
    return has_surplus;
}

static bool shrink_now(void *pool) {
    return cleat_pool_shrink(pool, cleat_now_ns());
}

void cleat_pool_set_limit(cleat_pool *pool, size_t bytes) {
    pthread_mutex_lock(&pool->lock);
    pool->limit = bytes;
    size_t lent = pool->held_bytes - pool->spare_bytes;
    free_spares(pool, bytes > lent ? bytes - lent : 0, UINT64_MAX);
    pthread_mutex_unlock(&pool->lock);
}

size_t cleat_pool_limit(cleat_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    size_t bytes = pool->limit;
    pthread_mutex_unlock(&pool->lock);
    return bytes;
}

size_t cleat_pool_held_bytes(cleat_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    size_t bytes = pool->held_bytes;
    pthread_mutex_unlock(&pool->lock);
    return bytes;
}

cleat_status cleat_pool_create(const cleat_device *device, cleat_pool_kind kind, cleat_pool **pool) {
    cleat_pool *fresh = cleat_allocate(sizeof *fresh);
    if (!fresh)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for a pool");
    *fresh = (cleat_pool){.device = device,
                          .kind = kind,
                          .chore = {.run = shrink_now, .context = fresh},
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .limit = SIZE_MAX};
    cleat_status status = cleat_device_new_queue(device, &fresh->queue);
    if (status == CLEAT_OK)
        *pool = fresh;
    else
        free(fresh);
    return status;
}

void cleat_pool_destroy(cleat_pool *pool) {
    if (!pool)
        return;
    cleat_janitor_remove(&pool->chore);
    while (pool->spares)
        free_spare(pool, &pool->spares);
    CL->clReleaseCommandQueue(pool->queue);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
