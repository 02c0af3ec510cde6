#include "runtime/round_trip.h"

#include "base/accessor.h"
#include "base/clock.h"
#include "base/memory.h"
#include "runtime/driver.h"
#include "runtime/pool.h"
#include "runtime/transfer.h"

/* The input, kept until the download has ended. A device that shares the host's memory needs none: its result is
 * whole before the first byte of the input is overwritten. */
typedef struct snapshot {
    void *memory;
    cleat_block *pinned; /* NULL if the memory is pageable */
} snapshot;

typedef struct trip {
    cleat_transfer transfer;
    cleat_device_work work;
    void *context;
    snapshot input;
} trip;

static cleat_status allocate_snapshot(const cleat_device *device, size_t bytes, snapshot *input) {
    if (device->traits.shares_host_memory)
        return CLEAT_OK;
    /* The download's slots need pinned memory more than the snapshot does. */
    size_t staging_bytes = bytes < CLEAT_STAGING_BYTES ? bytes : CLEAT_STAGING_BYTES;
    bool is_pinned = bytes + staging_bytes <= cleat_pool_limit(device->pinned) &&
                     cleat_pool_take(device->pinned, bytes, NULL, &input->pinned) == CLEAT_OK;
    input->memory = is_pinned ? input->pinned->host : cleat_allocate_bulk(bytes);
    if (!input->memory)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a copy of %zu bytes", bytes);
    return CLEAT_OK;
}

static void free_snapshot(const cleat_device *device, size_t bytes, const snapshot *input) {
    if (input->pinned)
        cleat_pool_give(device->pinned, input->pinned, NULL);
    else
        cleat_free_bulk(input->memory, bytes);
}

static cleat_status upload(const trip *job) {
    const snapshot *input = &job->input;
    return input->memory ? cleat_upload_keeping(&job->transfer, input->memory, input->pinned)
                         : cleat_upload(&job->transfer);
}

static cleat_status run_work(const trip *job) {
    const cleat_transfer *transfer = &job->transfer;
    cleat_status status = job->work(job->context, transfer->queue, transfer->buffer);
    /* After a failure the buffer must be idle before it goes back. The log needs to know when the work ended. */
    if (status == CLEAT_OK && !cleat_log_is_on())
        return CLEAT_OK;
    cl_int code = CL->clFinish(transfer->queue);
    return status == CLEAT_OK ? cleat_check(code, "run the work on the device") : status;
}

static cleat_status download_or_restore(const trip *job) {
    const cleat_transfer *transfer = &job->transfer;
    cleat_status status = cleat_download(transfer);
    if (status == CLEAT_OK || !job->input.memory)
        return status;
    cleat_failure failure;
    cleat_failure_save(&failure, status);
    status = cleat_accessor_write(transfer->host, job->input.memory, transfer->bytes, transfer->threads);
    return status == CLEAT_OK ? cleat_failure_raise(&failure) : status;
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
    const char *route = job->input.pinned ? "pinned" : job->input.memory ? "staged" : "mapped";
    cleat_log("round trip of %zu bytes, %s: allocate %.3f ms, upload %.3f ms, work %.3f ms, download %.3f ms%s",
              job->transfer.bytes, route, allocate_ms, upload_ms, work_ms, lap_ms(&clock_ns),
              status == CLEAT_OK ? "" : "; it failed");
    return status;
}

cleat_status cleat_round_trip(cleat_device *device, const cleat_accessor *data, size_t bytes, unsigned threads,
                              cleat_device_work work, void *context) {
    if (bytes == 0)
        return CLEAT_OK;
    uint64_t start_ns = cleat_now_ns();
    cleat_block *block;
    cleat_status status = cleat_pool_take(device->memory, bytes, device->own_queue, &block);
    if (status != CLEAT_OK)
        return status;

    trip job = {.transfer = {device, device->own_queue, block->buffer, 0, bytes, data, threads},
                .work = work,
                .context = context};
    status = allocate_snapshot(device, bytes, &job.input);
    if (status == CLEAT_OK)
        status = travel(&job, start_ns);
    /* A driver may find that memory is short only when a command needs it. */
    if (status == CLEAT_ERROR_MEMORY && cleat_last_driver_error() == CL_MEM_OBJECT_ALLOCATION_FAILURE &&
        cleat_pool_free_idle(device->memory))
        status = travel(&job, cleat_now_ns());

    free_snapshot(device, bytes, &job.input);
    cleat_pool_give(device->memory, block, NULL);
    return status;
}
