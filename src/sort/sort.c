/* The sort's front: it validates, and hands over to the host or a device. */
#include <cleat/sort.h>

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "base/accessor.h"
#include "base/error.h"
#include "base/memory.h"
#include "sort/choice.h"
#include "sort/device/device_sort.h"
#include "sort/host/host_sort.h"
#include "sort/pieces/any_size.h"

/* So few bytes behind an accessor are sorted on the stack. */
enum { STACK_COPY_BYTES = 8192 };

typedef struct key_sort {
    cleat_host_data keys;
    cleat_sort_request request;
} key_sort;

static cleat_status sort_on_host(const void *context, unsigned threads) {
    const cleat_host_data *keys = &((const key_sort *)context)->keys;
    cleat_sort_request request = ((const key_sort *)context)->request;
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

/* Skewed floats, so that the splitters and the merge sort of a tile are tested too. */
static cleat_status self_test(cleat_device *device, cleat_type type, bool *right) {
    enum { WORDS = 100003 };
    uint64_t *keys = cleat_allocate(sizeof *keys * 2 * WORDS);
    if (!keys)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for the GPU's self-test");
    uint64_t *expected = keys + WORDS;
    uint64_t random = 1;
    for (size_t i = 0; i < WORDS; i++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        expected[i] = keys[i] = random >> (i % 2 ? 0 : i % 61) & 0xbfffffffbfffffffu; /* no NaNs, whose order is free */
    }
    cleat_sort_request request = {WORDS * sizeof *keys / cleat_type_size(type), type, false};
    cleat_host_sort(expected, request.count, type, false, cleat_cpu_isa(), 1);
    cleat_accessor accessor = cleat_accessor_of(keys);
    cleat_status status = cleat_device_sort(device, &accessor, request, 1);
    *right = status == CLEAT_OK && memcmp(keys, expected, WORDS * sizeof *keys) == 0;
    free(keys);
    return status;
}

static cleat_status test_narrow_keys(cleat_device *device, bool *right) {
    return self_test(device, CLEAT_F32, right);
}

static cleat_status test_wide_keys(cleat_device *device, bool *right) {
    return self_test(device, CLEAT_F64, right);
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
                          .self_test = cleat_type_size(sort->request.type) == 8 ? test_wide_keys : test_narrow_keys,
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
