/* The segmented sort's front: it validates, and hands over to the host or a device. */
#include <cleat/sort_segments.h>

#include <stdlib.h>
#include <string.h>

#include "base/accessor.h"
#include "base/error.h"
#include "base/memory.h"
#include "sort/choice.h"
#include "sort/pieces/batches.h"
#include "sort/segments/device_segments.h"
#include "sort/segments/host_segments.h"
#include "sort/segments/offsets.h"

typedef struct segment_sort {
    cleat_host_data keys;
    const void *offsets;
    cleat_segments_request request;
} segment_sort;

static size_t key_bytes_of(cleat_segments_request request) {
    return request.keys.count * cleat_type_size(request.keys.type);
}

static size_t offset_bytes_of(cleat_segments_request request) {
    return cleat_offset_count(request.segments) * cleat_type_size(request.offset_type);
}

static cleat_status sort_on_host(const void *context, unsigned threads) {
    const segment_sort *sort = context;
    if (sort->keys.memory) {
        cleat_host_sort_segments(sort->keys.memory, sort->offsets, sort->request, threads);
        return CLEAT_OK;
    }
    size_t bytes = key_bytes_of(sort->request);
    void *copy = cleat_allocate_bulk(bytes);
    if (!copy)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a copy of the keys, %zu bytes", bytes);
    cleat_status status = cleat_accessor_read(&sort->keys.accessor, copy, bytes, threads);
    if (status == CLEAT_OK) {
        cleat_host_sort_segments(copy, sort->offsets, sort->request, threads);
        status = cleat_accessor_write(&sort->keys.accessor, copy, bytes, threads);
    }
    cleat_free_bulk(copy, bytes);
    return status;
}

static cleat_status sort_on_device(const void *context, cleat_device *device, unsigned threads) {
    const segment_sort *sort = context;
    return cleat_device_sort_any_segments(device, &sort->keys.accessor, sort->offsets, sort->request, threads);
}

/* Segments of every class, and some that take several passes. */
static cleat_status self_test(cleat_device *device, cleat_type type, bool *right) {
    enum { SEGMENTS = 28 };
    uint32_t offsets[SEGMENTS + 1] = {0};
    for (uint32_t i = 0, length = 0; i < SEGMENTS; i++, length += length / 2 + (length < 2))
        offsets[i + 1] = offsets[i] + length;
    cleat_segments_request request = {{offsets[SEGMENTS], type, false}, SEGMENTS, CLEAT_U32, offsets[SEGMENTS]};
    size_t bytes = key_bytes_of(request);
    unsigned char *keys = cleat_allocate(2 * bytes);
    if (!keys)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for the GPU's self-test");
    uint64_t random = 1;
    for (size_t i = 0; i < bytes; i++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        keys[bytes + i] = keys[i] = (unsigned char)(random >> 56);
    }
    cleat_host_sort_segments(keys + bytes, offsets, request, 1);
    cleat_accessor accessor = cleat_accessor_of(keys);
    cleat_status status = cleat_device_sort_segments(device, &accessor, offsets, request, 1);
    *right = status == CLEAT_OK && memcmp(keys, keys + bytes, bytes) == 0;
    free(keys);
    return status;
}

static cleat_status test_narrow_keys(cleat_device *device, bool *right) {
    return self_test(device, CLEAT_I32, right);
}

static cleat_status test_wide_keys(cleat_device *device, bool *right) {
    return self_test(device, CLEAT_I64, right);
}

static cleat_status make_request(size_t count, cleat_type type, size_t segments, cleat_type offset_type, unsigned flags,
                                 cleat_segments_request *request) {
    *request =
        (cleat_segments_request){.segments = segments, .offset_type = offset_type, .longest = segments ? count : 0};
    cleat_status status = cleat_sort_request_make(count, type, flags, &request->keys);
    return status == CLEAT_OK ? cleat_offsets_check_size(segments, offset_type) : status;
}

static cleat_status sort_host_keys(cleat_engine *engine, segment_sort *sort) {
    cleat_segments_request *request = &sort->request;
    cleat_offsets offsets = {sort->offsets, request->segments, request->offset_type};
    cleat_status status = cleat_offsets_check(&offsets, request->keys.count, &request->longest);
    if (status != CLEAT_OK)
        return status;
    /* The keys past the last segment need not travel, nor any if no segment has two. */
    request->keys.count = request->longest < 2 ? 0 : (size_t)cleat_offset_at(&offsets, offsets.segments);
    cleat_sort_job job = {.kind = CLEAT_SORT_SEGMENTS,
                          .request = request->keys,
                          .segments = request->segments,
                          .movable = !sort->keys.memory,
                          .context = sort,
                          .on_host = sort_on_host,
                          .on_device = sort_on_device,
                          .self_test = cleat_type_size(request->keys.type) == 8 ? test_wide_keys : test_narrow_keys};
    return cleat_sort_run(engine, &job);
}

cleat_status cleat_sort_segments(cleat_engine *engine, void *keys, size_t count, cleat_type type, const void *offsets,
                                 size_t segments, cleat_type offset_type, unsigned flags) {
    segment_sort sort = {.offsets = offsets};
    cleat_status status = make_request(count, type, segments, offset_type, flags, &sort.request);
    if (status == CLEAT_OK)
        status = cleat_require_memory("keys", keys, count, cleat_type_size(type), &sort.keys);
    if (status == CLEAT_OK)
        status =
            cleat_require_memory("offsets", offsets, cleat_offset_count(segments), cleat_type_size(offset_type), NULL);
    if (status == CLEAT_OK)
        status = cleat_require_apart("keys", keys, key_bytes_of(sort.request), "offsets", offsets,
                                     offset_bytes_of(sort.request));
    return status == CLEAT_OK ? sort_host_keys(engine, &sort) : status;
}

cleat_status cleat_sort_segments_accessor(cleat_engine *engine, const cleat_accessor *keys, size_t count,
                                          cleat_type type, const cleat_accessor *offsets, size_t segments,
                                          cleat_type offset_type, unsigned flags) {
    segment_sort sort = {0};
    cleat_status status = make_request(count, type, segments, offset_type, flags, &sort.request);
    if (status == CLEAT_OK)
        status = cleat_require_accessor("keys", keys, true, &sort.keys);
    if (status == CLEAT_OK && segments)
        status = cleat_require_accessor("offsets", offsets, false, NULL);
    if (status != CLEAT_OK || segments == 0)
        return status == CLEAT_OK ? sort_host_keys(engine, &sort) : status;

    size_t bytes = offset_bytes_of(sort.request);
    void *copy = cleat_allocate_bulk(bytes);
    if (!copy)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a copy of the offsets, %zu bytes", bytes);
    sort.offsets = copy;
    status = cleat_accessor_read(offsets, copy, bytes, 1);
    if (status == CLEAT_OK)
        status = sort_host_keys(engine, &sort);
    cleat_free_bulk(copy, bytes);
    return status;
}

static cleat_status check_buffers(const cleat_device *device, cleat_segments_buffers buffers,
                                  cleat_segments_request request) {
    const struct {
        const char *name;
        cleat_buffer_range range;
        cl_mem_flags access;
        bool is_used;
    } parts[] = {
        {"keys",
         {buffers.keys, buffers.key_offset, request.keys.count, cleat_type_size(request.keys.type)},
         CL_MEM_READ_WRITE,
         true},
        {"offsets",
         {buffers.offsets, buffers.offsets_offset, request.segments + 1, cleat_type_size(request.offset_type)},
         CL_MEM_READ_ONLY,
         request.segments > 0},
        {"verdict bytes", {buffers.verdict, 0, sizeof(uint64_t), 1}, CL_MEM_WRITE_ONLY, buffers.verdict != NULL},
    };
    cleat_status status = CLEAT_OK;
    for (size_t i = 0; i < sizeof parts / sizeof *parts && status == CLEAT_OK; i++) {
        if (!parts[i].is_used)
            continue;
        status = cleat_require_buffer(device, parts[i].name, parts[i].range, parts[i].access);
        for (size_t k = 0; k < i && status == CLEAT_OK; k++)
            if (parts[k].is_used)
                status = cleat_require_buffers_apart(parts[k].name, parts[k].range, parts[i].name, parts[i].range);
    }
    return status;
}

cleat_status cleat_sort_segments_buffer(cleat_engine *engine, cl_mem keys, size_t key_offset, size_t count,
                                        cleat_type type, cl_mem offsets, size_t offsets_offset, size_t segments,
                                        cleat_type offset_type, unsigned flags, cl_mem verdict, cl_uint wait_count,
                                        const cl_event *wait, cl_event *done) {
    /* `done` may point into `wait`, so it is written last. */
    cl_event event = NULL;
    cleat_segments_buffers buffers = {keys, segments ? offsets : NULL, verdict, key_offset, offsets_offset};
    cleat_segments_request request;
    cleat_device *device = NULL;
    cleat_status status = make_request(count, type, segments, offset_type, flags, &request);
    if (status == CLEAT_OK)
        status = cleat_require_device(engine, wait_count, wait, &device);
    if (status == CLEAT_OK)
        status = check_buffers(device, buffers, request);
    if (status == CLEAT_OK) {
        cleat_record_choice(device, "the keys are on it");
        status = cleat_device_sort_segments_buffer(device, device->queue, buffers, request, wait_count, wait,
                                                   done ? &event : NULL);
    }
    if (done)
        *done = event;
    return status;
}
