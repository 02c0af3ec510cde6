/* The front of scans and reductions: it checks their arguments. */
#include <cleat/scan.h>

#include <string.h>

#include <cleat/array.h>

#include "base/error.h"
#include "primitives/device/device_scan.h"
#include "primitives/host/host_array.h"
#include "primitives/host/pieces.h"
#include "runtime/require.h"

static cleat_status make_request(size_t count, cleat_type type, cleat_operation operation, unsigned flags,
                                 cleat_scan_request *request) {
    if (!cleat_type_size(type))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%d is not a cleat_type", (int)type);
    if ((unsigned)operation > CLEAT_MAX)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%d is not a cleat_operation", (int)operation);
    if (flags & ~CLEAT_EXCLUSIVE)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "unknown scan flags %#x", flags & ~CLEAT_EXCLUSIVE);
    *request = (cleat_scan_request){count, type, operation, flags & CLEAT_EXCLUSIVE};
    return cleat_require_size("elements", count, cleat_type_size(type));
}

cleat_status cleat_scan(void *out, const void *in, size_t count, cleat_type type, cleat_operation operation,
                        unsigned flags) {
    cleat_scan_request request;
    size_t element_bytes = cleat_type_size(type), bytes = count * element_bytes;
    unsigned threads = 1;
    cleat_status status = make_request(count, type, operation, flags, &request);
    if (status == CLEAT_OK)
        status = cleat_require_memory("outputs", out, count, element_bytes, NULL);
    if (status == CLEAT_OK)
        status = cleat_require_memory("inputs", in, count, element_bytes, NULL);
    if (status == CLEAT_OK && out != in)
        status = cleat_require_apart("outputs", out, bytes, "inputs", in, bytes);
    if (status == CLEAT_OK)
        status = threads_for(bytes, &threads);
    if (status == CLEAT_OK && count)
        cleat_host_scan(request, threads, out, in);
    return status;
}

cleat_status cleat_reduce(void *result, const void *in, size_t count, cleat_type type, cleat_operation operation) {
    cleat_scan_request request;
    cleat_status status = make_request(count, type, operation, 0, &request);
    if (status != CLEAT_OK)
        return status;
    if (!result)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "result is NULL");
    if (count == 0) {
        cleat_scalars identity = cleat_host_identity(type, operation);
        memcpy(result, &identity, cleat_result_bytes(type, operation));
        return CLEAT_OK;
    }
    if (operation == CLEAT_SUM)
        return cleat_array_sum(in, count, type, result);
    return cleat_array_min_max(in, count, type, operation == CLEAT_MIN ? result : NULL,
                               operation == CLEAT_MAX ? result : NULL);
}

/* A reduction has read all its input before it writes, so its result may lie anywhere. */
static cleat_status check_buffers(const cleat_device *device, cleat_scan_buffers buffers, cleat_scan_request request,
                                  bool reducing) {
    size_t element_bytes = cleat_type_size(request.type);
    cleat_buffer_range in = {buffers.in, buffers.in_offset, request.count, element_bytes};
    cleat_buffer_range out = {buffers.out, buffers.out_offset, reducing ? 1 : request.count,
                              reducing ? cleat_result_bytes(request.type, request.operation) : element_bytes};
    cleat_status status = cleat_require_buffer(device, "inputs", in, CL_MEM_READ_ONLY);
    if (status == CLEAT_OK)
        status = cleat_require_buffer(device, reducing ? "results" : "outputs", out, CL_MEM_WRITE_ONLY);
    if (status == CLEAT_OK && !reducing && (out.buffer != in.buffer || out.offset != in.offset))
        status = cleat_require_buffers_apart("outputs", out, "inputs", in);
    return status;
}

/* `done` may point into `wait`, so it is written last. */
static cleat_status enqueue(cleat_engine *engine, cleat_status status, cleat_scan_buffers buffers,
                            cleat_scan_request request, bool reducing, cl_uint wait_count, const cl_event *wait,
                            cl_event *done) {
    cleat_device *device = NULL;
    cleat_chain chain = {0};
    if (status == CLEAT_OK)
        status = cleat_require_device(engine, wait_count, wait, &device);
    if (status == CLEAT_OK)
        status = check_buffers(device, buffers, request, reducing);
    if (status == CLEAT_OK) {
        cleat_record_choice(device, "the elements are on it");
        chain = cleat_chain_start(device, device->queue, wait_count, wait);
        status = (reducing ? cleat_device_reduce : cleat_device_scan)(device, &chain, buffers, request);
    }
    if (done)
        *done = NULL;
    return cleat_chain_hand_over(&chain, status, reducing ? "enqueue the reduction" : "enqueue the scan", done);
}

cleat_status cleat_scan_buffer(cleat_engine *engine, cl_mem out, size_t out_offset, cl_mem in, size_t in_offset,
                               size_t count, cleat_type type, cleat_operation operation, unsigned flags,
                               cl_uint wait_count, const cl_event *wait, cl_event *done) {
    cleat_scan_request request = {0};
    cleat_status status = make_request(count, type, operation, flags, &request);
    return enqueue(engine, status, (cleat_scan_buffers){out, in, out_offset, in_offset}, request, false, wait_count,
                   wait, done);
}

cleat_status cleat_reduce_buffer(cleat_engine *engine, cl_mem result, size_t result_offset, cl_mem in, size_t in_offset,
                                 size_t count, cleat_type type, cleat_operation operation, cl_uint wait_count,
                                 const cl_event *wait, cl_event *done) {
    cleat_scan_request request = {0};
    cleat_status status = make_request(count, type, operation, 0, &request);
    return enqueue(engine, status, (cleat_scan_buffers){result, in, result_offset, in_offset}, request, true,
                   wait_count, wait, done);
}
