/* The sort's front: it validates, and hands over to the host or a device. */
#include <cleat/sort.h>

#include <stdalign.h>
#include <stdio.h>

#include "base/accessor.h"
#include "base/memory.h"
#include "runtime/buffer.h"
#include "runtime/driver.h"
#include "sort/choice.h"
#include "sort/host/host_sort.h"

/* So few bytes behind an accessor are sorted on the stack. */
enum { STACK_COPY_BYTES = 8192 };

/* Keys on the host: at `memory`, or else reached only through `accessor`. */
typedef struct host_keys {
    void *memory;
    cleat_accessor accessor;
} host_keys;

static cleat_status make_request(size_t count, cleat_type type, unsigned flags, cleat_sort_request *request) {
    size_t key_bytes = cleat_type_size(type);
    if (key_bytes == 0)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%d is not a cleat_type", (int)type);
    if (flags & ~CLEAT_DESCENDING)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "unknown sort flags %#x", flags & ~CLEAT_DESCENDING);
    size_t bytes;
    if (__builtin_mul_overflow(count, key_bytes, &bytes) || bytes > PTRDIFF_MAX)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%zu %s keys are more than memory can hold", count,
                          cleat_type_name(type));
    *request = (cleat_sort_request){count, type, flags & CLEAT_DESCENDING};
    return CLEAT_OK;
}

static cleat_status sort_on_host(const host_keys *keys, cleat_sort_request request, unsigned threads) {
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

static cleat_status sort_anywhere(cleat_engine *engine, const host_keys *keys, cleat_sort_request request) {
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

static cleat_status sort_host_keys(cleat_engine *engine, const host_keys *keys, cleat_sort_request request) {
    cleat_status status = cleat_engine_resolve(&engine);
    if (status != CLEAT_OK)
        return status;
    cleat_engine_kind kind = cleat_engine_kind_of(engine);
    cleat_device *device = NULL;
    if (kind == CLEAT_ENGINE_DEVICE && (status = cleat_engine_device(engine, &device)) != CLEAT_OK)
        return status;
    if (request.count < 2) {
        cleat_record_choice(device, "fewer than two keys");
        return CLEAT_OK;
    }
    if (kind == CLEAT_ENGINE_AUTO)
        return sort_anywhere(engine, keys, request);
    cleat_record_choice(device, "it was asked for");
    unsigned threads = cleat_engine_threads(engine);
    return device ? cleat_device_sort(device, &keys->accessor, request, threads) : sort_on_host(keys, request, threads);
}

cleat_status cleat_sort(cleat_engine *engine, void *keys, size_t count, cleat_type type, unsigned flags) {
    cleat_sort_request request;
    cleat_status status = make_request(count, type, flags, &request);
    if (status != CLEAT_OK)
        return status;
    if (!keys && count)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "keys is NULL, with a count of %zu", count);
    if (count && (uintptr_t)keys & (cleat_type_size(type) - 1))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%s keys at %p are not aligned to their size", cleat_type_name(type),
                          keys);
    return sort_host_keys(engine, &(host_keys){keys, cleat_accessor_of(keys)}, request);
}

cleat_status cleat_sort_accessor(cleat_engine *engine, const cleat_accessor *keys, size_t count, cleat_type type,
                                 unsigned flags) {
    cleat_sort_request request;
    cleat_status status = make_request(count, type, flags, &request);
    if (status != CLEAT_OK)
        return status;
    if (!keys || !keys->read || !keys->write)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the accessor, or its read or write, is NULL");
    if (!keys->enter != !keys->leave)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the accessor needs both enter and leave, or neither");
    return sort_host_keys(engine, &(host_keys){NULL, *keys}, request);
}

static cleat_status check_buffer(const cleat_device *device, cl_mem keys, size_t offset, cleat_sort_request request) {
    cl_mem_flags access;
    size_t bytes;
    cleat_status status = cleat_buffer_inspect(device->context, keys, "the buffer of keys", &bytes, &access);
    if (status != CLEAT_OK)
        return status;
    if (access & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the buffer is %s-only for kernels, and a sort needs CL_MEM_READ_WRITE",
                          access & CL_MEM_READ_ONLY ? "read" : "write");
    size_t held = bytes / cleat_type_size(request.type);
    if (offset > held || request.count > held - offset)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%zu keys from offset %zu run past the buffer, which holds %zu %s keys",
                          request.count, offset, held, cleat_type_name(request.type));
    return CLEAT_OK;
}

cleat_status cleat_sort_buffer(cleat_engine *engine, cl_mem keys, size_t offset, size_t count, cleat_type type,
                               unsigned flags, cl_uint wait_count, const cl_event *wait, cl_event *done) {
    /* `done` may point into `wait`, so it is written last. */
    cl_event event = NULL;
    cleat_sort_request request;
    cleat_device *device = NULL;
    cleat_status status = make_request(count, type, flags, &request);
    if (status == CLEAT_OK && wait_count && !wait)
        status = cleat_fail(CLEAT_ERROR_ARGUMENT, "wait is NULL, with a wait_count of %u", wait_count);
    if (status == CLEAT_OK)
        status = cleat_engine_resolve(&engine);
    if (status == CLEAT_OK)
        status = cleat_engine_device(engine, &device);
    if (status == CLEAT_OK)
        status = check_buffer(device, keys, offset, request);
    if (status == CLEAT_OK) {
        cleat_record_choice(device, "the keys are on it");
        status = cleat_device_sort_buffer(device, device->queue, keys, offset, request, wait_count,
                                          wait_count ? wait : NULL, done ? &event : NULL);
    }
    if (done)
        *done = event;
    return status;
}
