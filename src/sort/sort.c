/* The sort's front: it validates, and hands over to the host or a device. */
#include <cleat/sort.h>

#include "sort/choice.h"
#include "sort/device/device_sort.h"
#include "sort/front.h"
#include "sort/host/host_sort.h"
#include "sort/pieces/any_size.h"

typedef struct key_sort {
    cleat_host_data keys;
    cleat_sort_request request;
} key_sort;

static void sort_memory(const void *context, void *keys, unsigned threads) {
    const cleat_sort_request *request = &((const key_sort *)context)->request;
    cleat_host_sort(keys, request->count, request->type, request->descending, cleat_cpu_isa(), threads);
}

static cleat_status sort_on_host(const void *context, unsigned threads) {
    const key_sort *sort = context;
    if (!sort->keys.memory)
        return cleat_sort_a_copy(&sort->keys.accessor, sort->request.count * cleat_type_size(sort->request.type),
                                 threads, sort_memory, sort);
    sort_memory(sort, sort->keys.memory, threads);
    return CLEAT_OK;
}

static cleat_status sort_on_device(const void *context, cleat_device *device, unsigned threads) {
    const key_sort *sort = context;
    return cleat_device_sort_any(device, &sort->keys.accessor, sort->request, threads);
}

static bool finish_monotonic(const void *context) {
    const key_sort *sort = context;
    cleat_sort_request request = sort->request;
    return cleat_host_sort_if_monotonic(sort->keys.memory, request.count, request.type, request.descending,
                                        cleat_cpu_isa());
}

/* Naming every field spares a short sort the clearing of the job, and a copy that waits on recent stores. */
static cleat_status sort_host_keys(cleat_engine *engine, const key_sort *sort) {
    cleat_sort_job job = {.kind = CLEAT_SORT_KEYS,
                          .request = {sort->request.count, sort->request.type, sort->request.descending},
                          .payload_bytes = 0,
                          .segments = 0,
                          .movable = !sort->keys.memory,
                          .context = sort,
                          .on_host = sort_on_host,
                          .on_device = sort_on_device,
                          .finish_monotonic = sort->keys.memory ? finish_monotonic : NULL};
    return cleat_sort_run(engine, &job);
}

cleat_status cleat_sort(cleat_engine *engine, void *keys, size_t count, cleat_type type, unsigned flags) {
    key_sort sort;
    cleat_status status = cleat_sort_request_make(count, type, flags, &sort.request);
    if (status == CLEAT_OK)
        status = cleat_require_memory("keys", keys, count, cleat_type_size(type), &sort.keys);
    return status == CLEAT_OK ? sort_host_keys(engine, &sort) : status;
}

cleat_status cleat_sort_accessor(cleat_engine *engine, const cleat_accessor *keys, size_t count, cleat_type type,
                                 unsigned flags) {
    key_sort sort;
    cleat_status status = cleat_sort_request_make(count, type, flags, &sort.request);
    if (status == CLEAT_OK)
        status = cleat_require_accessor("keys", keys, true, &sort.keys);
    return status == CLEAT_OK ? sort_host_keys(engine, &sort) : status;
}

cleat_status cleat_sort_buffer(cleat_engine *engine, cl_mem keys, size_t offset, size_t count, cleat_type type,
                               unsigned flags, cl_uint wait_count, const cl_event *wait, cl_event *done) {
    cleat_sort_request request;
    cleat_buffer_sort call = {0};
    cleat_sort_operand operand = {"keys", {keys, offset, count, cleat_type_size(type)}, CL_MEM_READ_WRITE};
    cleat_status status = cleat_sort_request_make(count, type, flags, &request);
    if (status == CLEAT_OK)
        status = cleat_buffer_sort_begin(&call, engine, &operand, 1, wait_count, wait);
    if (status == CLEAT_OK)
        status = cleat_device_sort(call.device, &call.chain, keys, offset, request);
    return cleat_buffer_sort_end(&call, status, done);
}
