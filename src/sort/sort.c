/* The sort's front: it validates, and hands over to the host or a device. */
#include <cleat/sort.h>

#include <stdalign.h>
#include <stdio.h>

#include "base/accessor.h"
#include "base/error.h"
#include "base/memory.h"
#include "sort/choice.h"
#include "sort/host/host_sort.h"

/* So few bytes behind an accessor are sorted on the stack. */
enum { STACK_COPY_BYTES = 8192 };

static cleat_status sort_on_host(const cleat_host_data *keys, cleat_sort_request request, unsigned threads) {
    if (keys->memory) {
        cleat_host_sort(keys->memory, request.count, request.type, request.descending, cleat_cpu_isa(), threads);
        return CLEAT_OK;
    }
    size_t bytes = request.count * cleat_type_size(request.type);
    alignas(64) char on_stack[STACK_COPY_BYTES];
    void *copy = bytes <= sizeof on_stack ? on_stack : cleat_allocate_bulk(bytes);
    if (!copy)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a copy of the keys, %zu bytes", bytes);
    cleat_status status = cleat_accessor_read(&keys->accessor, copy, bytes, threads);
    if (status == CLEAT_OK) {
        cleat_host_sort(copy, request.count, request.type, request.descending, cleat_cpu_isa(), threads);
        status = cleat_accessor_write(&keys->accessor, copy, bytes, threads);
    }
    if (copy != on_stack)
        cleat_free_bulk(copy, bytes);
    return status;
}

static cleat_status sort_anywhere(cleat_engine *engine, const cleat_host_data *keys, cleat_sort_request request) {
    unsigned threads = cleat_engine_threads(engine);
    const char *reason;
    cleat_device *gpu = cleat_sort_choose(engine, request, !keys->memory, &reason);
    if (gpu && keys->memory &&
        cleat_host_sort_if_monotonic(keys->memory, request.count, request.type, request.descending, cleat_cpu_isa())) {
        cleat_record_choice(NULL, "the keys were in order, or in reverse order");
        return CLEAT_OK;
    }
    cleat_record_choice(gpu, reason);
    if (gpu) {
        cleat_status status = cleat_device_sort(gpu, &keys->accessor, request, threads);
        if (status == CLEAT_OK || status == CLEAT_ERROR_CALLBACK)
            return status;
        char failure[256];
        (void)snprintf(failure, sizeof failure, "the GPU could not take the keys: %s", cleat_last_error());
        cleat_record_choice(NULL, failure);
    }
    return sort_on_host(keys, request, threads);
}

static cleat_status sort_host_keys(cleat_engine *engine, const cleat_host_data *keys, cleat_sort_request request) {
    cleat_device *device;
    cleat_status status = cleat_require_engine(&engine, &device);
    if (status != CLEAT_OK)
        return status;
    if (request.count < 2) {
        cleat_record_choice(device, "fewer than two keys");
        return CLEAT_OK;
    }
    if (cleat_engine_kind_of(engine) == CLEAT_ENGINE_AUTO)
        return sort_anywhere(engine, keys, request);
    cleat_record_choice(device, "it was asked for");
    unsigned threads = cleat_engine_threads(engine);
    return device ? cleat_device_sort(device, &keys->accessor, request, threads) : sort_on_host(keys, request, threads);
}

cleat_status cleat_sort(cleat_engine *engine, void *keys, size_t count, cleat_type type, unsigned flags) {
    cleat_sort_request request;
    cleat_host_data data;
    cleat_status status = cleat_sort_request_make(count, type, flags, &request);
    if (status == CLEAT_OK)
        status = cleat_require_memory("keys", keys, count, cleat_type_size(type), &data);
    return status == CLEAT_OK ? sort_host_keys(engine, &data, request) : status;
}

cleat_status cleat_sort_accessor(cleat_engine *engine, const cleat_accessor *keys, size_t count, cleat_type type,
                                 unsigned flags) {
    cleat_sort_request request;
    cleat_host_data data;
    cleat_status status = cleat_sort_request_make(count, type, flags, &request);
    if (status == CLEAT_OK)
        status = cleat_require_accessor("keys", keys, true, &data);
    return status == CLEAT_OK ? sort_host_keys(engine, &data, request) : status;
}

cleat_status cleat_sort_buffer(cleat_engine *engine, cl_mem keys, size_t offset, size_t count, cleat_type type,
                               unsigned flags, cl_uint wait_count, const cl_event *wait, cl_event *done) {
    /* `done` may point into `wait`, so it is written last. */
    cl_event event = NULL;
    cleat_sort_request request;
    cleat_device *device = NULL;
    cleat_status status = cleat_sort_request_make(count, type, flags, &request);
    if (status == CLEAT_OK)
        status = cleat_require_device(engine, wait_count, wait, &device);
    if (status == CLEAT_OK)
        status = cleat_require_buffer(device, "keys", (cleat_buffer_range){keys, offset, count, cleat_type_size(type)},
                                      CL_MEM_READ_WRITE);
    if (status == CLEAT_OK) {
        cleat_record_choice(device, "the keys are on it");
        status = cleat_device_sort_buffer(device, device->queue, keys, offset, request, wait_count,
                                          wait_count ? wait : NULL, done ? &event : NULL);
    }
    if (done)
        *done = event;
    return status;
}
