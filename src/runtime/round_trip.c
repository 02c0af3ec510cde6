#include "runtime/round_trip.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/accessor.h"
#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/memory.h"
#include "runtime/driver.h"
#include "runtime/pool.h"
#include "runtime/transfer.h"

enum { PINNED_AT_ONCE_BYTES = 32 << 20 };

/* What one array holds during a trip. */
typedef struct berth {
    cleat_cargo cargo;
    cleat_block *block;
    void *snapshot;      /* an input that its result overwrites, kept until the last download has ended */
    cleat_block *pinned; /* NULL if the snapshot is pageable */
} berth;

typedef struct trip {
    cleat_device *device;
    unsigned threads;
    cleat_cargo_work work;
    void *context;
    size_t count, bytes;
    berth berths[CLEAT_MOST_CARGO];
} trip;

static cleat_status create_record(cleat_device *device, void **state) {
    (void)device;
    *state = cleat_allocate_zeroed(1, sizeof(atomic_size_t));
    return *state ? CLEAT_OK : cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a round trip");
}

/* Pinning takes several times as long as a trip without it, so a large trip gets it only if one like it came before. */
static bool repays_pinning(cleat_device *device, size_t bytes) {
    static const cleat_module LARGEST_TRIP = {create_record, free};
    void *state;
    if (bytes <= PINNED_AT_ONCE_BYTES || cleat_device_module(device, &LARGEST_TRIP, &state) != CLEAT_OK)
        return true;
    atomic_size_t *largest_bytes = state;
    size_t before = *largest_bytes;
    *largest_bytes = cleat_max(before, bytes);
    return bytes <= before + before / 8;
}

/* Pins it if that leaves room, within `*pinnable_bytes`, for the download's slots, which need it more. */
static cleat_status allocate_snapshot(const cleat_device *device, size_t *pinnable_bytes, berth *array) {
    size_t bytes = array->cargo.bytes;
    bool is_pinned = bytes + cleat_min(bytes, CLEAT_STAGING_BYTES) <= *pinnable_bytes &&
                     cleat_pool_take(device->pinned, bytes, NULL, &array->pinned) == CLEAT_OK;
    *pinnable_bytes -= is_pinned ? bytes : 0;
    array->snapshot = is_pinned ? array->pinned->host : cleat_allocate_bulk(bytes);
    if (!array->snapshot)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a copy of %zu bytes", bytes);
    return CLEAT_OK;
}

static cleat_status allocate(trip *job) {
    cleat_device *device = job->device;
    cleat_status status = CLEAT_OK;
    for (size_t i = 0; i < job->count && status == CLEAT_OK; i++)
        status = cleat_pool_take(device->memory, job->berths[i].cargo.bytes, device->own_queue, &job->berths[i].block);

    /* On a device that shares the host's memory, a result is whole before the first byte of it is copied. */
    bool may_fail_later = !device->traits.shares_host_memory;
    size_t pinnable_bytes = may_fail_later && repays_pinning(device, job->bytes) ? cleat_pool_limit(device->pinned) : 0;
    for (size_t i = job->count; i-- > 0 && status == CLEAT_OK;) {
        const cleat_cargo *cargo = &job->berths[i].cargo;
        if (may_fail_later && cargo->to && cargo->to == cargo->from)
            status = allocate_snapshot(device, &pinnable_bytes, &job->berths[i]);
        may_fail_later |= cargo->to != NULL;
    }
    return status;
}

static void release(const trip *job) {
    for (const berth *array = job->berths; array < job->berths + job->count; array++) {
        if (array->pinned)
            cleat_pool_give(job->device->pinned, array->pinned, NULL);
        else
            cleat_free_bulk(array->snapshot, array->cargo.bytes);
        cleat_pool_give(job->device->memory, array->block, NULL);
    }
}

static cleat_transfer transfer_of(const trip *job, const berth *array, const cleat_accessor *host) {
    cleat_device *device = job->device;
    return (cleat_transfer){device, device->own_queue, array->block->buffer, 0, array->cargo.bytes, host, job->threads};
}

static cleat_status upload(const trip *job) {
    cleat_status status = CLEAT_OK;
    for (const berth *array = job->berths; array < job->berths + job->count && status == CLEAT_OK; array++) {
        cleat_transfer transfer = transfer_of(job, array, array->cargo.from);
        if (array->snapshot)
            status = cleat_upload_keeping(&transfer, array->snapshot,
                                          array->pinned || job->device->traits.shares_host_memory);
        else if (transfer.host)
            status = cleat_upload(&transfer);
    }
    return status;
}

static cleat_status run_work(const trip *job) {
    cl_mem buffers[CLEAT_MOST_CARGO] = {NULL};
    for (size_t i = 0; i < job->count; i++)
        buffers[i] = job->berths[i].block->buffer;
    cleat_status status = job->work(job->context, job->device->own_queue, buffers);
    /* After a failure the buffers must be idle before they go back. The log needs to know when the work ended. */
    if (status == CLEAT_OK && !cleat_log_is_on())
        return CLEAT_OK;
    cl_int code = CL->clFinish(job->device->own_queue);
    return status == CLEAT_OK ? cleat_check(code, "run the work on the device") : status;
}

static cleat_status restore(const trip *job, cleat_status cause) {
    cleat_failure failure;
    cleat_failure_save(&failure, cause);
    cleat_status status = CLEAT_OK;
    for (const berth *array = job->berths; array < job->berths + job->count && status == CLEAT_OK; array++)
        if (array->snapshot)
            status = cleat_accessor_write(array->cargo.to, array->snapshot, array->cargo.bytes, job->threads);
    return status == CLEAT_OK ? cleat_failure_raise(&failure) : status;
}

static cleat_status download_or_restore(const trip *job) {
    for (const berth *array = job->berths; array < job->berths + job->count; array++) {
        cleat_transfer transfer = transfer_of(job, array, array->cargo.to);
        cleat_status status = transfer.host ? cleat_download(&transfer) : CLEAT_OK;
        if (status != CLEAT_OK)
            return restore(job, status);
    }
    return CLEAT_OK;
}

static double lap_ms(uint64_t *since_ns) {
    uint64_t start_ns = *since_ns;
    *since_ns = cleat_now_ns();
    return (double)(*since_ns - start_ns) / 1e6;
}

static cleat_status travel(const trip *job, uint64_t clock_ns) {
    double allocate_ms = lap_ms(&clock_ns);
    cleat_status status = upload(job);
    double upload_ms = lap_ms(&clock_ns);
    if (status == CLEAT_OK)
        status = run_work(job);
    double work_ms = lap_ms(&clock_ns);
    if (status == CLEAT_OK)
        status = download_or_restore(job);
    const char *route = job->device->traits.shares_host_memory ? "mapped" : job->berths[0].pinned ? "pinned" : "staged";
    cleat_log("round trip of %zu bytes, %s: allocate %.3f ms, upload %.3f ms, work %.3f ms, download %.3f ms%s",
              job->bytes, route, allocate_ms, upload_ms, work_ms, lap_ms(&clock_ns),
              status == CLEAT_OK ? "" : "; it failed");
    return status;
}

cleat_status cleat_round_trip(cleat_device *device, const cleat_cargo *cargo, size_t count, unsigned threads,
                              cleat_cargo_work work, void *context) {
    trip job = {.device = device, .threads = threads, .work = work, .context = context, .count = count};
    for (size_t i = 0; i < count; i++) {
        job.berths[i].cargo = cargo[i];
        job.bytes += cargo[i].bytes;
    }
    if (job.bytes == 0)
        return CLEAT_OK;

    uint64_t start_ns = cleat_now_ns();
    cleat_status status = allocate(&job);
    if (status == CLEAT_OK) {
        status = travel(&job, start_ns);
        /* A driver may find that memory is short only when a command needs it. */
        if (status == CLEAT_ERROR_MEMORY && cleat_last_driver_error() == CL_MEM_OBJECT_ALLOCATION_FAILURE &&
            cleat_pool_free_idle(device->memory))
            status = travel(&job, cleat_now_ns());
    }
    release(&job);
    return status;
}
