/* The front of the stable sorts: it validates, and hands over to the host or a device. */
#include <cleat/sort_by_key.h>

#include <stdalign.h>

#include "base/accessor.h"
#include "base/error.h"
#include "base/memory.h"
#include "sort/choice.h"
#include "sort/front.h"
#include "sort/host/host_stable.h"
#include "sort/pieces/any_size.h"
#include "sort/stable/device/device_stable.h"

/* So few bytes behind accessors are sorted on the stack. */
enum { STACK_COPY_BYTES = 4096, COPY_ALIGNMENT_BYTES = 64 };

typedef struct stable_sort {
    cleat_host_data keys, values;
    cleat_stable_request request;
} stable_sort;

static cleat_status request_pairs(size_t count, cleat_type type, size_t payload_bytes, unsigned flags,
                                  cleat_stable_request *request) {
    *request = (cleat_stable_request){.value_bytes = payload_bytes};
    cleat_status status = cleat_sort_request_make(count, type, flags, &request->keys);
    if (status == CLEAT_OK && payload_bytes == 0)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "payload_bytes is 0; cleat_sort sorts keys that have no payload");
    return status == CLEAT_OK ? cleat_require_size("payloads", count, payload_bytes) : status;
}

static cleat_status request_indices(size_t count, cleat_type type, cleat_type index_type, unsigned flags,
                                    cleat_stable_request *request) {
    *request = (cleat_stable_request){.value_bytes = cleat_type_size(index_type), .is_argsort = true};
    cleat_status status = cleat_sort_request_make(count, type, flags, &request->keys);
    if (status == CLEAT_OK)
        status = cleat_require_index_type("index_type", index_type);
    if (status != CLEAT_OK)
        return status;
    if (request->value_bytes == 4 && count && count - 1 > (index_type == CLEAT_I32 ? INT32_MAX : UINT32_MAX))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%s indices cannot number %zu keys; ask for 64-bit ones",
                          cleat_type_name(index_type), count);
    return cleat_require_size("indices", count, request->value_bytes);
}

static const char *name_of_values(cleat_stable_request request) {
    return request.is_argsort ? "indices" : "payloads";
}

static size_t bytes_of_keys(cleat_stable_request request) {
    return request.keys.count * cleat_type_size(request.keys.type);
}

static size_t bytes_of_values(cleat_stable_request request) {
    return request.keys.count * request.value_bytes;
}

static cleat_status sort_memory(void *keys, void *values, cleat_stable_request request, unsigned threads) {
    cleat_sort_request of = request.keys;
    if (request.is_argsort)
        return cleat_host_argsort(keys, values, request.value_bytes, of.count, of.type, of.descending, cleat_cpu_isa(),
                                  threads);
    return cleat_host_sort_by_key(keys, values, request.value_bytes, of.count, of.type, of.descending, cleat_cpu_isa(),
                                  threads);
}

static cleat_status sort_copies(const stable_sort *sort, void *keys, void *values, unsigned threads) {
    cleat_stable_request request = sort->request;
    cleat_status status = cleat_accessor_read(&sort->keys.accessor, keys, bytes_of_keys(request), threads);
    if (status == CLEAT_OK && !request.is_argsort)
        status = cleat_accessor_read(&sort->values.accessor, values, bytes_of_values(request), threads);
    if (status == CLEAT_OK)
        status = sort_memory(keys, values, request, threads);
    if (status == CLEAT_OK && !request.is_argsort)
        status = cleat_accessor_write(&sort->keys.accessor, keys, bytes_of_keys(request), threads);
    if (status == CLEAT_OK)
        status = cleat_accessor_write(&sort->values.accessor, values, bytes_of_values(request), threads);
    return status;
}

static cleat_status sort_on_host(const void *context, unsigned threads) {
    const stable_sort *sort = context;
    if (sort->keys.memory)
        return sort_memory(sort->keys.memory, sort->values.memory, sort->request, threads);
    size_t values_at = (bytes_of_keys(sort->request) + COPY_ALIGNMENT_BYTES - 1) & -(size_t)COPY_ALIGNMENT_BYTES;
    size_t bytes = values_at + bytes_of_values(sort->request);
    alignas(COPY_ALIGNMENT_BYTES) char on_stack[STACK_COPY_BYTES];
    char *copy = bytes <= sizeof on_stack ? on_stack : cleat_allocate_bulk(bytes);
    if (!copy)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a copy of the keys and %s, %zu bytes",
                          name_of_values(sort->request), bytes);
    cleat_status status = sort_copies(sort, copy, copy + values_at, threads);
    if (copy != on_stack)
        cleat_free_bulk(copy, bytes);
    return status;
}

static cleat_status sort_on_device(const void *context, cleat_device *device, unsigned threads) {
    const stable_sort *sort = context;
    return cleat_device_stable_any(device, &sort->keys.accessor, &sort->values.accessor, sort->request, threads);
}

static cleat_status run(cleat_engine *engine, const stable_sort *sort) {
    cleat_sort_job job = {.kind = sort->request.is_argsort ? CLEAT_SORT_INDICES : CLEAT_SORT_PAIRS,
                          .request = sort->request.keys,
                          .payload_bytes = sort->request.value_bytes,
                          .movable = !sort->keys.memory,
                          .context = sort,
                          .on_host = sort_on_host,
                          .on_device = sort_on_device};
    return cleat_sort_run(engine, &job);
}

static cleat_status run_on_memory(cleat_engine *engine, const void *keys, void *values, cleat_stable_request request) {
    stable_sort sort = {.request = request};
    const char *name = name_of_values(request);
    size_t count = request.keys.count;
    cleat_status status = cleat_require_memory("keys", keys, count, cleat_type_size(request.keys.type), &sort.keys);
    if (status == CLEAT_OK)
        status = cleat_require_memory(name, values, count, request.is_argsort ? request.value_bytes : 1, &sort.values);
    if (status == CLEAT_OK)
        status = cleat_require_apart("keys", keys, bytes_of_keys(request), name, values, bytes_of_values(request));
    return status == CLEAT_OK ? run(engine, &sort) : status;
}

static cleat_status run_on_accessors(cleat_engine *engine, const cleat_accessor *keys, const cleat_accessor *values,
                                     cleat_stable_request request) {
    stable_sort sort = {.request = request};
    const char *name = name_of_values(request);
    cleat_status status = cleat_require_accessor("keys", keys, !request.is_argsort, &sort.keys);
    if (status == CLEAT_OK)
        status = cleat_require_accessor(name, values, true, &sort.values);
    if (status == CLEAT_OK && request.keys.count && keys->context == values->context && keys->read == values->read)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "keys and %s overlap: they have the same accessor", name);
    return status == CLEAT_OK ? run(engine, &sort) : status;
}

/* Takes the outcome of making the request, since `done` is cleared after that failure too. */
static cleat_status run_on_buffers(cleat_engine *engine, cleat_stable_buffers buffers, cleat_stable_request request,
                                   cleat_status status, cl_uint wait_count, const cl_event *wait, cl_event *done) {
    size_t count = request.keys.count;
    cleat_sort_operand operands[] = {{"keys",
                                      {buffers.keys, buffers.key_offset, count, cleat_type_size(request.keys.type)},
                                      request.is_argsort ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE},
                                     {name_of_values(request),
                                      {buffers.values, buffers.value_offset, count, request.value_bytes},
                                      CL_MEM_READ_WRITE}};
    cleat_buffer_sort call = {0};
    if (status == CLEAT_OK)
        status = cleat_buffer_sort_begin(&call, engine, operands, 2, wait_count, wait);
    if (status == CLEAT_OK)
        status = cleat_device_stable(call.device, &call.chain, buffers, request);
    return cleat_buffer_sort_end(&call, status, done);
}

cleat_status cleat_sort_by_key(cleat_engine *engine, void *keys, void *payloads, size_t count, cleat_type type,
                               size_t payload_bytes, unsigned flags) {
    cleat_stable_request request;
    cleat_status status = request_pairs(count, type, payload_bytes, flags, &request);
    return status == CLEAT_OK ? run_on_memory(engine, keys, payloads, request) : status;
}

cleat_status cleat_argsort(cleat_engine *engine, const void *keys, void *indices, size_t count, cleat_type type,
                           cleat_type index_type, unsigned flags) {
    cleat_stable_request request;
    cleat_status status = request_indices(count, type, index_type, flags, &request);
    return status == CLEAT_OK ? run_on_memory(engine, keys, indices, request) : status;
}

cleat_status cleat_sort_by_key_accessor(cleat_engine *engine, const cleat_accessor *keys,
                                        const cleat_accessor *payloads, size_t count, cleat_type type,
                                        size_t payload_bytes, unsigned flags) {
    cleat_stable_request request;
    cleat_status status = request_pairs(count, type, payload_bytes, flags, &request);
    return status == CLEAT_OK ? run_on_accessors(engine, keys, payloads, request) : status;
}

cleat_status cleat_argsort_accessor(cleat_engine *engine, const cleat_accessor *keys, const cleat_accessor *indices,
                                    size_t count, cleat_type type, cleat_type index_type, unsigned flags) {
    cleat_stable_request request;
    cleat_status status = request_indices(count, type, index_type, flags, &request);
    return status == CLEAT_OK ? run_on_accessors(engine, keys, indices, request) : status;
}

cleat_status cleat_sort_by_key_buffer(cleat_engine *engine, cl_mem keys, size_t key_offset, cl_mem payloads,
                                      size_t payload_offset, size_t count, cleat_type type, size_t payload_bytes,
                                      unsigned flags, cl_uint wait_count, const cl_event *wait, cl_event *done) {
    cleat_stable_request request;
    cleat_status status = request_pairs(count, type, payload_bytes, flags, &request);
    return run_on_buffers(engine, (cleat_stable_buffers){keys, payloads, key_offset, payload_offset}, request, status,
                          wait_count, wait, done);
}

cleat_status cleat_argsort_buffer(cleat_engine *engine, cl_mem keys, size_t key_offset, cl_mem indices,
                                  size_t index_offset, size_t count, cleat_type type, cleat_type index_type,
                                  unsigned flags, cl_uint wait_count, const cl_event *wait, cl_event *done) {
    cleat_stable_request request;
    cleat_status status = request_indices(count, type, index_type, flags, &request);
    return run_on_buffers(engine, (cleat_stable_buffers){keys, indices, key_offset, index_offset}, request, status,
                          wait_count, wait, done);
}
