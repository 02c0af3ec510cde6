/* A transfer is cut into chunks, which pass through a ring of pinned slots. A thread takes the slot whose command is
 * oldest, waits for that command, copies between the slot and the host, enqueues the slot's next command, and puts it
 * back. With two slots for each thread, the bus has work while the threads copy.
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

/* A command costs the bus as much as some 400 KiB do, while a long chunk delays the pipeline's start and end. */
enum {
    MIN_CHUNK_BYTES = 512 << 10,
    MAX_CHUNK_BYTES = 2 << 20,
    SLOTS_PER_THREAD = 2,
    MAX_SLOTS = CLEAT_STAGING_BYTES / MAX_CHUNK_BYTES
};

typedef struct slot {
    char *memory;
    size_t offset, bytes; /* the chunk that it carries */
    cl_event event;
} slot;

typedef struct ring {
    const cleat_transfer *transfer;
    char *snapshot;
    unsigned threads, slot_count;
    size_t chunk_bytes;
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
    slots->waiting[slots->pushed++ % MAX_SLOTS] = used;
    pthread_mutex_unlock(&slots->lock);
}

static slot *pop(ring *slots) {
    pthread_mutex_lock(&slots->lock);
    slot *oldest = slots->popped < slots->pushed ? slots->waiting[slots->popped++ % MAX_SLOTS] : NULL;
    pthread_mutex_unlock(&slots->lock);
    return oldest;
}

static bool claim_chunk(ring *slots, slot *carrier) {
    size_t total = slots->transfer->bytes;
    carrier->offset = atomic_fetch_add(&slots->claimed_bytes, slots->chunk_bytes);
    carrier->bytes = carrier->offset < total ? cleat_min(slots->chunk_bytes, total - carrier->offset) : 0;
    return carrier->bytes > 0;
}

static void plan(ring *slots, const cleat_transfer *transfer) {
    *slots = (ring){.transfer = transfer, .chunk_bytes = MAX_CHUNK_BYTES, .lock = PTHREAD_MUTEX_INITIALIZER};
    slots->threads = cleat_accessor_threads(transfer->host, transfer->bytes,
                                            (unsigned)cleat_min(transfer->threads, MAX_SLOTS / SLOTS_PER_THREAD));
    size_t wanted = (size_t)slots->threads * SLOTS_PER_THREAD;
    while (slots->chunk_bytes > MIN_CHUNK_BYTES && slots->chunk_bytes * wanted > transfer->bytes)
        slots->chunk_bytes /= 2;
    slots->chunk_bytes = cleat_min(slots->chunk_bytes, transfer->bytes);
    slots->slot_count = (unsigned)cleat_min(wanted, (transfer->bytes - 1) / slots->chunk_bytes + 1);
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
    else if (!(slots->pageable = cleat_allocate_bulk(slots->slot_count * slots->chunk_bytes)))
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for staging a transfer");

    char *memory = count ? slots->pinned->host : slots->pageable;
    for (unsigned i = 0; i < slots->slot_count; i++)
        slots->slots[i].memory = memory + i * slots->chunk_bytes;
    slots->threads = (unsigned)cleat_min(slots->threads, slots->slot_count);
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

static cleat_status upload_chunk(void *context, bool *more) {
    ring *slots = context;
    const cleat_transfer *transfer = slots->transfer;
    slot *carrier = pop(slots);
    *more = carrier && claim_chunk(slots, carrier);
    if (!*more)
        return CLEAT_OK;

    char *source = slots->snapshot ? slots->snapshot + carrier->offset : carrier->memory;
    cleat_status status = check_upload(cleat_settle(&carrier->event));
    if (status == CLEAT_OK)
        status = cleat_accessor_read_range(transfer->host, carrier->offset, source, carrier->bytes);
    if (status != CLEAT_OK)
        return status;
    if (slots->snapshot && carrier->memory)
        source = memcpy(carrier->memory, source, carrier->bytes);

    cl_int code =
        CL->clEnqueueWriteBuffer(transfer->queue, transfer->buffer, CL_FALSE, transfer->offset + carrier->offset,
                                 carrier->bytes, source, 0, NULL, &carrier->event);
    if (code != CL_SUCCESS)
        return check_upload(code);
    push(slots, carrier);
    return check_upload(CL->clFlush(transfer->queue));
}

/* Enqueues the read of the next chunk into `carrier`, if there is one. */
static cleat_status read_ahead(ring *slots, slot *carrier) {
    const cleat_transfer *transfer = slots->transfer;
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

static cleat_status download_chunk(void *context, bool *more) {
    ring *slots = context;
    slot *carrier = pop(slots);
    *more = carrier;
    if (!carrier)
        return CLEAT_OK;
    cleat_status status = check_download(cleat_settle(&carrier->event));
    if (status == CLEAT_OK)
        status = cleat_accessor_write_range(slots->transfer->host, carrier->offset, carrier->memory, carrier->bytes);
    return status == CLEAT_OK ? read_ahead(slots, carrier) : status;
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
    cleat_status status = is_pinned ? CLEAT_OK : allocate_slots(&slots);
    for (unsigned i = 0; i < slots.slot_count; i++)
        push(&slots, &slots.slots[i]);
    if (status == CLEAT_OK)
        status = cleat_accessor_run(transfer->host, slots.threads, upload_chunk, &slots);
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
        status = cleat_accessor_run(transfer->host, slots.threads, download_chunk, &slots);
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
