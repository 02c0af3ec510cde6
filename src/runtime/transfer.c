/* A transfer is cut into chunks, one for each command, which pass through a ring of pinned slots. A thread takes a
 * share of the slot whose command is oldest, waits for that command, and copies between the slot and the host. The one
 * that ends a slot's last share enqueues its next command, and puts it back. The ring is longer than what all threads
 * hold, so the bus has work while they copy.
 *
 * A device that shares the host's memory has no bus to keep busy, so its buffer is mapped and copied just once. */
#include "runtime/transfer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/accessor.h"
#include "base/arithmetic.h"
#include "base/memory.h"
#include "runtime/driver.h"
#include "runtime/event.h"
#include "runtime/pool.h"

/* A command costs the bus as much as some 400 KiB do, while a long chunk delays the pipeline's start and end. So slots
 * are planned for one thread each, and those of a long transfer are then joined, for several threads to share. */
enum {
    MIN_CHUNK_BYTES = 512 << 10,
    MAX_CHUNK_BYTES = 2 << 20,
    MAX_THREADS = 16,
    SLOTS_PER_THREAD = 2,
    MAX_SLOTS = CLEAT_STAGING_BYTES / MAX_CHUNK_BYTES,
    MIN_JOINED_SLOTS = 7,
    MIN_JOINED_CHUNKS = 8
};

typedef struct slot {
    char *memory;
    size_t offset, bytes; /* the chunk that it carries */
    size_t taken_bytes;   /* under the ring's lock */
    atomic_size_t uncopied_bytes;
    cl_event event;
    atomic_bool is_idle; /* spares later shares the driver's calls */
} slot;

typedef struct share {
    slot *carrier;
    char *memory;
    size_t offset, bytes;
} share;

typedef struct ring {
    const cleat_transfer *transfer;
    char *snapshot;
    unsigned threads, slot_count;
    size_t chunk_bytes, share_bytes;
    cleat_block *pinned; /* the slots' memory is one of these two, or else chunks go straight from the snapshot */
    char *pageable;
    slot slots[MAX_SLOTS];
    atomic_size_t claimed_bytes;

    pthread_mutex_t lock;
    slot *waiting[MAX_SLOTS];
    size_t pushed, popped;
} ring;

static cleat_status check_upload(cl_int code) {
    return cleat_check(code, "copy to the device");
}

/* A kernel that failed shows here, as the next command to be waited for. */
static cleat_status check_download(cl_int code) {
    return cleat_check(code, "get the result from the device");
}

static void push(ring *slots, slot *used) {
    pthread_mutex_lock(&slots->lock);
    used->taken_bytes = 0;
    used->is_idle = false;
    used->uncopied_bytes = used->bytes;
    slots->waiting[slots->pushed++ % MAX_SLOTS] = used;
    pthread_mutex_unlock(&slots->lock);
}

static bool take_share(ring *slots, share *taken) {
    pthread_mutex_lock(&slots->lock);
    slot *oldest = slots->popped < slots->pushed ? slots->waiting[slots->popped % MAX_SLOTS] : NULL;
    if (oldest) {
        size_t start = oldest->taken_bytes;
        *taken = (share){oldest, oldest->memory ? oldest->memory + start : NULL, oldest->offset + start,
                         cleat_min(slots->share_bytes, oldest->bytes - start)};
        oldest->taken_bytes += taken->bytes;
        slots->popped += oldest->taken_bytes == oldest->bytes;
    }
    pthread_mutex_unlock(&slots->lock);
    return oldest;
}

static cl_int await_slot(slot *carrier) {
    cl_int code = carrier->is_idle ? CL_SUCCESS : cleat_await(carrier->event);
    if (code == CL_SUCCESS)
        carrier->is_idle = true;
    return code;
}

/* Returns true for the last share of its chunk, whose thread then has the slot to itself. */
static bool end_share(const share *copied) {
    return atomic_fetch_sub(&copied->carrier->uncopied_bytes, copied->bytes) == copied->bytes;
}

static bool claim_chunk(ring *slots, slot *carrier) {
    size_t total = slots->transfer->bytes;
    carrier->offset = atomic_fetch_add(&slots->claimed_bytes, slots->chunk_bytes);
    carrier->bytes = carrier->offset < total ? cleat_min(slots->chunk_bytes, total - carrier->offset) : 0;
    return carrier->bytes > 0;
}

static void plan(ring *slots, const cleat_transfer *transfer) {
    *slots = (ring){.transfer = transfer, .chunk_bytes = MAX_CHUNK_BYTES, .lock = PTHREAD_MUTEX_INITIALIZER};
    slots->threads =
        cleat_accessor_threads(transfer->host, transfer->bytes, (unsigned)cleat_min(transfer->threads, MAX_THREADS));
    size_t wanted = cleat_min((size_t)slots->threads * SLOTS_PER_THREAD, MAX_SLOTS);
    while (slots->chunk_bytes > MIN_CHUNK_BYTES && slots->chunk_bytes * wanted > transfer->bytes)
        slots->chunk_bytes /= 2;
    slots->chunk_bytes = cleat_min(slots->chunk_bytes, transfer->bytes);
    slots->share_bytes = cleat_min(slots->chunk_bytes, CLEAT_PIECE_BYTES);
    slots->slot_count = (unsigned)cleat_min(wanted, (transfer->bytes - 1) / slots->chunk_bytes + 1);
}

static void join_slots(ring *slots) {
    while (slots->slot_count / 2 >= MIN_JOINED_SLOTS &&
           slots->transfer->bytes / (2 * slots->chunk_bytes) >= MIN_JOINED_CHUNKS) {
        slots->slot_count /= 2;
        slots->chunk_bytes *= 2;
    }
}

/* Fewer pinned slots are better than pageable ones, which the driver has to copy once more. */
static cleat_status allocate_slots(ring *slots) {
    cleat_pool *pool = slots->transfer->device->pinned;
    unsigned count = (unsigned)cleat_min(slots->slot_count, cleat_pool_limit(pool) / slots->chunk_bytes);
    /* The host writes to the block at once, so it names no queue on which earlier commands could still be using it. */
    while (count && cleat_pool_take(pool, count * slots->chunk_bytes, NULL, &slots->pinned) != CLEAT_OK)
        count /= 4;
    if (count)
        slots->slot_count = count;
    slots->threads = (unsigned)cleat_min(slots->threads, slots->slot_count);
    join_slots(slots);
    if (!count && !(slots->pageable = cleat_allocate_bulk(slots->slot_count * slots->chunk_bytes)))
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for staging a transfer");

    char *memory = count ? slots->pinned->host : slots->pageable;
    for (unsigned i = 0; i < slots->slot_count; i++)
        slots->slots[i].memory = memory + i * slots->chunk_bytes;
    return CLEAT_OK;
}

/* Leaves no command that could touch host memory. Returns the first failure among those that were still open. */
static cl_int dismantle(ring *slots, bool has_failed) {
    cl_int first = CL_SUCCESS;
    for (unsigned i = 0; i < slots->slot_count; i++) {
        cl_int code = cleat_settle(&slots->slots[i].event);
        first = first == CL_SUCCESS ? code : first;
    }
    if (has_failed || first != CL_SUCCESS)
        CL->clFinish(slots->transfer->queue); /* a wait that failed may have left its command running */
    cleat_pool_give(slots->transfer->device->pinned, slots->pinned, NULL);
    cleat_free_bulk(slots->pageable, slots->slot_count * slots->chunk_bytes);
    pthread_mutex_destroy(&slots->lock);
    return first;
}

static void forget_command(slot *carrier) {
    if (carrier->event)
        CL->clReleaseEvent(carrier->event);
    carrier->event = NULL;
}

/* Enqueues the write of a chunk that has been filled, and gives `carrier` the next one, if there is one. */
static cleat_status write_behind(ring *slots, slot *carrier) {
    const cleat_transfer *transfer = slots->transfer;
    forget_command(carrier);
    const char *source = carrier->memory ? carrier->memory : slots->snapshot + carrier->offset;
    cl_int code =
        CL->clEnqueueWriteBuffer(transfer->queue, transfer->buffer, CL_FALSE, transfer->offset + carrier->offset,
                                 carrier->bytes, source, 0, NULL, &carrier->event);
    if (code != CL_SUCCESS)
        return check_upload(code);
    if (claim_chunk(slots, carrier))
        push(slots, carrier);
    return check_upload(CL->clFlush(transfer->queue));
}

static cleat_status upload_share(void *context, bool *more) {
    ring *slots = context;
    share part;
    *more = take_share(slots, &part);
    if (!*more)
        return CLEAT_OK;

    char *first_stop = slots->snapshot ? slots->snapshot + part.offset : part.memory;
    cleat_status status = check_upload(await_slot(part.carrier));
    if (status == CLEAT_OK)
        status = cleat_accessor_read_range(slots->transfer->host, part.offset, first_stop, part.bytes);
    if (status != CLEAT_OK)
        return status;
    if (slots->snapshot && part.memory)
        memcpy(part.memory, first_stop, part.bytes);
    return end_share(&part) ? write_behind(slots, part.carrier) : CLEAT_OK;
}

/* Enqueues the read of the next chunk into `carrier`, if there is one. */
static cleat_status read_ahead(ring *slots, slot *carrier) {
    const cleat_transfer *transfer = slots->transfer;
    forget_command(carrier);
    if (!claim_chunk(slots, carrier))
        return CLEAT_OK;
    cl_int code =
        CL->clEnqueueReadBuffer(transfer->queue, transfer->buffer, CL_FALSE, transfer->offset + carrier->offset,
                                carrier->bytes, carrier->memory, 0, NULL, &carrier->event);
    if (code != CL_SUCCESS)
        return check_download(code);
    push(slots, carrier);
    return check_download(CL->clFlush(transfer->queue));
}

static cleat_status download_share(void *context, bool *more) {
    ring *slots = context;
    share part;
    *more = take_share(slots, &part);
    if (!*more)
        return CLEAT_OK;
    cleat_status status = check_download(await_slot(part.carrier));
    if (status == CLEAT_OK)
        status = cleat_accessor_write_range(slots->transfer->host, part.offset, part.memory, part.bytes);
    return status == CLEAT_OK && end_share(&part) ? read_ahead(slots, part.carrier) : status;
}

static cl_int map(const cleat_transfer *transfer, cl_map_flags flags, void **memory) {
    cl_int code;
    cl_event event = NULL;
    *memory = CL->clEnqueueMapBuffer(transfer->queue, transfer->buffer, CL_FALSE, flags, transfer->offset,
                                     transfer->bytes, 0, NULL, &event, &code);
    return code == CL_SUCCESS ? cleat_settle(&event) : code;
}

static cl_int unmap(const cleat_transfer *transfer, void *memory) {
    if (!memory)
        return CL_SUCCESS;
    cl_event event = NULL;
    cl_int code = CL->clEnqueueUnmapMemObject(transfer->queue, transfer->buffer, memory, 0, NULL, &event);
    return code == CL_SUCCESS ? cleat_settle(&event) : code;
}

static cleat_status upload_mapped(const cleat_transfer *transfer) {
    void *memory;
    cleat_status status = check_upload(map(transfer, CL_MAP_WRITE_INVALIDATE_REGION, &memory));
    if (status == CLEAT_OK)
        status = cleat_accessor_read(transfer->host, memory, transfer->bytes, transfer->threads);
    cl_int code = unmap(transfer, memory);
    return status == CLEAT_OK ? check_upload(code) : status;
}

/* The host is written only once the whole result is at hand, and nothing that the device does after that undoes it. */
static cleat_status download_mapped(const cleat_transfer *transfer) {
    void *memory;
    cleat_status status = check_download(map(transfer, CL_MAP_READ, &memory));
    if (status == CLEAT_OK)
        status = cleat_accessor_write(transfer->host, memory, transfer->bytes, transfer->threads);
    (void)unmap(transfer, memory);
    return status;
}

cleat_status cleat_upload_keeping(const cleat_transfer *transfer, void *snapshot, bool is_pinned) {
    if (transfer->bytes == 0)
        return CLEAT_OK;
    ring slots;
    plan(&slots, transfer);
    slots.snapshot = snapshot;
    cleat_status status = CLEAT_OK;
    if (is_pinned)
        join_slots(&slots);
    else
        status = allocate_slots(&slots);
    for (unsigned i = 0; i < slots.slot_count && claim_chunk(&slots, &slots.slots[i]); i++)
        push(&slots, &slots.slots[i]);
    if (status == CLEAT_OK)
        status = cleat_accessor_run(transfer->host, slots.threads, upload_share, &slots);
    cl_int code = dismantle(&slots, status != CLEAT_OK);
    return status == CLEAT_OK ? check_upload(code) : status;
}

cleat_status cleat_upload_staged(const cleat_transfer *transfer) {
    return cleat_upload_keeping(transfer, NULL, false);
}

cleat_status cleat_download_staged(const cleat_transfer *transfer) {
    if (transfer->bytes == 0)
        return CLEAT_OK;
    ring slots;
    plan(&slots, transfer);
    cleat_status status = allocate_slots(&slots);
    for (unsigned i = 0; status == CLEAT_OK && i < slots.slot_count; i++)
        status = read_ahead(&slots, &slots.slots[i]);
    if (status == CLEAT_OK)
        status = cleat_accessor_run(transfer->host, slots.threads, download_share, &slots);
    (void)dismantle(&slots, status != CLEAT_OK); /* after a success every event has been settled */
    return status;
}

static bool is_mapped(const cleat_transfer *transfer) {
    return transfer->bytes && transfer->device->traits.shares_host_memory;
}

cleat_status cleat_upload(const cleat_transfer *transfer) {
    return is_mapped(transfer) ? upload_mapped(transfer) : cleat_upload_staged(transfer);
}

cleat_status cleat_download(const cleat_transfer *transfer) {
    return is_mapped(transfer) ? download_mapped(transfer) : cleat_download_staged(transfer);
}
