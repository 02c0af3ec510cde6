#include "runtime/buffer.h"

#include "base/accessor.h"
#include "runtime/driver.h"
#include "runtime/engine.h"
#include "runtime/event.h"
#include "runtime/fork_guard.h"
#include "runtime/pool.h"

/* Below this, the driver's own copy of pageable memory is as quick as staging, and pins nothing. */
enum { MIN_STAGED_BYTES = 1 << 20 };

cleat_status cleat_buffer_inspect(cl_context context, cl_mem buffer, const char *name, size_t *bytes,
                                  cl_mem_flags *flags) {
    cl_context owner = NULL;
    cl_mem_object_type kind = 0;
    if (!buffer)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%s is NULL", name);
    cl_int code = CL->clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &owner, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetMemObjectInfo(buffer, CL_MEM_TYPE, sizeof kind, &kind, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof *flags, flags, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof *bytes, bytes, NULL);
    if (cleat_is_shortage(code))
        return cleat_check(code, "ask about a buffer");
    if (code != CL_SUCCESS || kind != CL_MEM_OBJECT_BUFFER)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%s is not an OpenCL buffer", name);
    if (owner != context)
        return cleat_fail(CLEAT_ERROR_ARGUMENT,
                          "%s belongs to another context than the engine; wrap a queue of its own context", name);
    return CLEAT_OK;
}

/* PoCL tells a buffer's mappings apart by address alone, so an unmap of ours could free the record of a map that the
 * caller has pending, which then writes anywhere. */
static bool may_map(const cleat_transfer *transfer) {
    return !(transfer->device->traits.type & CL_DEVICE_TYPE_CPU);
}

/* The driver would say only CL_INVALID_OPERATION. */
static cleat_status require_host_access(const cleat_transfer *transfer, bool writes) {
    cl_mem_flags flags = 0;
    if (transfer->bytes)
        CL->clGetMemObjectInfo(transfer->buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    if (!(flags & (CL_MEM_HOST_NO_ACCESS | (writes ? CL_MEM_HOST_READ_ONLY : CL_MEM_HOST_WRITE_ONLY))))
        return CLEAT_OK;
    return cleat_fail(CLEAT_ERROR_ARGUMENT, "the host may not %s the buffer; create it without a CL_MEM_HOST_ flag",
                      writes ? "write" : "read");
}

cleat_status cleat_upload_memory(cleat_transfer transfer, const void *from) {
    cleat_status status = require_host_access(&transfer, true);
    if (status != CLEAT_OK)
        return status;
    cleat_accessor host = cleat_accessor_of((void *)from);
    transfer.host = &host;
    if (transfer.bytes == 0 || (transfer.bytes >= MIN_STAGED_BYTES && may_map(&transfer)))
        return cleat_upload(&transfer);
    cl_event event = NULL;
    cl_int code = CL->clEnqueueWriteBuffer(transfer.queue, transfer.buffer, CL_FALSE, transfer.offset, transfer.bytes,
                                           from, 0, NULL, &event);
    return cleat_check(code == CL_SUCCESS ? cleat_settle(&event) : code, "copy to the device");
}

cleat_status cleat_download_memory(cleat_transfer transfer, void *to) {
    cleat_status status = require_host_access(&transfer, false);
    if (status != CLEAT_OK)
        return status;
    cleat_accessor host = cleat_accessor_of(to);
    transfer.host = &host;
    if (transfer.bytes == 0 || (transfer.bytes >= MIN_STAGED_BYTES && may_map(&transfer)))
        return cleat_download(&transfer);
    cl_event event = NULL;
    cl_int code = CL->clEnqueueReadBuffer(transfer.queue, transfer.buffer, CL_FALSE, transfer.offset, transfer.bytes,
                                          to, 0, NULL, &event);
    return cleat_check(code == CL_SUCCESS ? cleat_settle(&event) : code, "get the result from the device");
}

static cleat_status find_device(cleat_engine *engine, cleat_transfer *transfer) {
    cleat_status status = cleat_engine_resolve(&engine);
    if (status != CLEAT_OK)
        return status;
    transfer->threads = cleat_engine_threads(engine);
    return cleat_engine_device(engine, &transfer->device);
}

/* Some drivers find that memory is short only when a command needs it, so filling is part of the attempt. */
static cleat_status try_to_create(cleat_transfer whole, cl_mem_flags flags, cleat_buffer_filler fill,
                                  const void *context, cl_mem *buffer) {
    cl_int code;
    whole.buffer = CL->clCreateBuffer(whole.device->context, flags, whole.bytes, NULL, &code);
    if (code != CL_SUCCESS)
        return cleat_check(code, "create a buffer");
    cleat_status status = fill(context, whole);
    if (status == CLEAT_OK)
        *buffer = whole.buffer;
    else
        CL->clReleaseMemObject(whole.buffer);
    return status;
}

cleat_status cleat_buffer_create_filled(cleat_engine *engine, size_t bytes, cl_mem_flags flags,
                                        cleat_buffer_filler fill, const void *context, cl_mem *buffer) {
    if (!buffer)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "buffer is NULL, so there is nowhere to put the result");
    *buffer = NULL;
    cleat_transfer whole = {.bytes = bytes};
    cleat_status status = find_device(engine, &whole);
    if (status != CLEAT_OK)
        return status;
    const cleat_traits *traits = &whole.device->traits;
    if (bytes > traits->max_allocation_bytes)
        return cleat_fail(CLEAT_ERROR_MEMORY, "a buffer of %zu bytes is more than %s allows, which is %llu", bytes,
                          traits->name, (unsigned long long)traits->max_allocation_bytes);
    whole.queue = whole.device->own_queue;
    status = try_to_create(whole, flags, fill, context, buffer);
    if (status == CLEAT_ERROR_MEMORY && cleat_pool_free_idle(whole.device->memory))
        status = try_to_create(whole, flags, fill, context, buffer);
    return status;
}

static cleat_status copy_or_zero(const void *data, cleat_transfer whole) {
    if (data)
        return cleat_upload_memory(whole, data);
    static const cl_ulong2 ZEROS;
    size_t pattern_bytes = sizeof ZEROS;
    while (whole.bytes % pattern_bytes)
        pattern_bytes /= 2;
    cl_event event = NULL;
    cl_int code =
        CL->clEnqueueFillBuffer(whole.queue, whole.buffer, &ZEROS, pattern_bytes, 0, whole.bytes, 0, NULL, &event);
    return cleat_check(code == CL_SUCCESS ? cleat_settle(&event) : code, "zero a new buffer");
}

cleat_status cleat_buffer_create(cleat_engine *engine, const void *data, size_t bytes, cl_mem *buffer) {
    return cleat_buffer_create_filled(engine, bytes ? bytes : 1, CL_MEM_READ_WRITE, copy_or_zero, bytes ? data : NULL,
                                      buffer);
}

void cleat_buffer_release(cl_mem buffer) {
    if (buffer && !cleat_driver_is_orphaned())
        CL->clReleaseMemObject(buffer);
}

/* Completes `transfer`, of which the caller has set the buffer, the range, and the queue unless it is the engine's. */
static cleat_status prepare(cleat_engine *engine, cleat_transfer *transfer) {
    size_t held;
    cl_mem_flags flags;
    cleat_status status = find_device(engine, transfer);
    if (status == CLEAT_OK)
        status = cleat_buffer_inspect(transfer->device->context, transfer->buffer, "the buffer", &held, &flags);
    if (status != CLEAT_OK)
        return status;
    if (transfer->offset > held || transfer->bytes > held - transfer->offset)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%zu bytes from offset %zu run past the buffer, which holds %zu",
                          transfer->bytes, transfer->offset, held);
    if (!transfer->queue)
        transfer->queue = transfer->device->queue;
    return CLEAT_OK;
}

static cleat_status prepare_memory(cleat_engine *engine, const void *memory, cleat_transfer *transfer) {
    if (!memory && transfer->bytes)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the host memory is NULL, with a size of %zu", transfer->bytes);
    return prepare(engine, transfer);
}

/* An earlier command may still be filling `from`. Staging would copy it at once, as NVIDIA's driver does if it is
 * small. */
cleat_status cleat_buffer_write(cleat_engine *engine, cl_mem buffer, size_t offset, const void *from, size_t bytes) {
    cleat_transfer transfer = {.buffer = buffer, .offset = offset, .bytes = bytes};
    cleat_status status = prepare_memory(engine, from, &transfer);
    if (status == CLEAT_OK)
        status = cleat_check(CL->clFinish(transfer.queue), "wait for the commands before the copy");
    return status == CLEAT_OK ? cleat_upload_memory(transfer, from) : status;
}

cleat_status cleat_buffer_read(cleat_engine *engine, cl_mem buffer, size_t offset, void *to, size_t bytes) {
    cleat_transfer transfer = {.buffer = buffer, .offset = offset, .bytes = bytes};
    cleat_status status = prepare_memory(engine, to, &transfer);
    if (status == CLEAT_OK && !transfer.device->queue_in_order)
        status = cleat_check(CL->clEnqueueBarrierWithWaitList(transfer.queue, 0, NULL, NULL), "order the copy");
    return status == CLEAT_OK ? cleat_download_memory(transfer, to) : status;
}

/* An earlier command may still be filling the memory behind the accessor, so the host waits before it copies.
 * The events are waited for here and not on the queue, where a failed one would take later commands with it. */
static cleat_status await_turn(const cleat_transfer *transfer, cl_uint wait_count, const cl_event *wait) {
    cl_context context = NULL;
    cl_command_queue_properties properties = 0;
    cl_int code = CL->clGetCommandQueueInfo(transfer->queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetCommandQueueInfo(transfer->queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (code == CL_SUCCESS && context != transfer->device->context)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the queue belongs to another context than the engine");
    if (code == CL_SUCCESS && wait_count)
        code = CL->clWaitForEvents(wait_count, wait);
    for (cl_uint i = 0; code == CL_SUCCESS && i < wait_count; i++) {
        cl_int outcome = CL_COMPLETE; /* not every driver's wait reports a failed event */
        CL->clGetEventInfo(wait[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL);
        code = outcome < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : code;
    }
    if (code == CL_SUCCESS && !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        code = CL->clFinish(transfer->queue);
    return cleat_check(code, "wait for the commands before the copy");
}

static cleat_status prepare_accessor(cleat_engine *engine, cleat_transfer *transfer, bool writes, cl_uint wait_count,
                                     const cl_event *wait) {
    if (!transfer->host || (writes ? !transfer->host->read : !transfer->host->write))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the accessor, or the function of it that the copy needs, is NULL");
    if (!transfer->host->enter != !transfer->host->leave)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the accessor needs both enter and leave, or neither");
    if (wait_count && !wait)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "wait is NULL, with a wait_count of %u", wait_count);
    cleat_status status = prepare(engine, transfer);
    if (status == CLEAT_OK)
        status = require_host_access(transfer, writes);
    return status == CLEAT_OK ? await_turn(transfer, wait_count, wait) : status;
}

cleat_status cleat_buffer_write_accessor(cleat_engine *engine, cl_command_queue queue, cl_mem buffer, size_t offset,
                                         const cleat_accessor *from, size_t bytes, cl_uint wait_count,
                                         const cl_event *wait) {
    cleat_transfer transfer = {.queue = queue, .buffer = buffer, .offset = offset, .bytes = bytes, .host = from};
    cleat_status status = prepare_accessor(engine, &transfer, true, wait_count, wait);
    if (status != CLEAT_OK)
        return status;
    return may_map(&transfer) ? cleat_upload(&transfer) : cleat_upload_staged(&transfer);
}

cleat_status cleat_buffer_read_accessor(cleat_engine *engine, cl_command_queue queue, cl_mem buffer, size_t offset,
                                        const cleat_accessor *to, size_t bytes, cl_uint wait_count,
                                        const cl_event *wait) {
    cleat_transfer transfer = {.queue = queue, .buffer = buffer, .offset = offset, .bytes = bytes, .host = to};
    cleat_status status = prepare_accessor(engine, &transfer, false, wait_count, wait);
    if (status != CLEAT_OK)
        return status;
    return may_map(&transfer) ? cleat_download(&transfer) : cleat_download_staged(&transfer);
}
