/* The segmented sort's front: it validates, and hands over to the host or a device. */
#include <cleat/sort_segments.h>

#include "base/accessor.h"
#include "base/error.h"
#include "base/memory.h"
#include "sort/choice.h"
#include "sort/front.h"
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

static size_t offset_count(size_t segments) {
    return segments ? segments + 1 : 0;
}

static size_t offset_bytes_of(cleat_segments_request request) {
    return offset_count(request.segments) * cleat_type_size(request.offset_type);
}

static void sort_memory(const void *context, void *keys, unsigned threads) {
    const segment_sort *sort = context;
    cleat_host_sort_segments(keys, sort->offsets, sort->request, threads);
}

static cleat_status sort_on_host(const void *context, unsigned threads) {
    const segment_sort *sort = context;
    if (!sort->keys.memory)
        return cleat_sort_a_copy(&sort->keys.accessor, key_bytes_of(sort->request), threads, sort_memory, sort);
    sort_memory(sort, sort->keys.memory, threads);
    return CLEAT_OK;
}

static cleat_status sort_on_device(const void *context, cleat_device *device, unsigned threads) {
    const segment_sort *sort = context;
    return cleat_device_segments_any(device, &sort->keys.accessor, sort->offsets, sort->request, threads);
}

static cleat_status make_request(size_t count, cleat_type type, size_t segments, cleat_type offset_type, unsigned flags,
                                 cleat_segments_request *request) {
    *request =
        (cleat_segments_request){.segments = segments, .offset_type = offset_type, .longest = segments ? count : 0};
    cleat_status status = cleat_sort_request_make(count, type, flags, &request->keys);
    if (status == CLEAT_OK)
        status = cleat_require_index_type("offset_type", offset_type);
    if (status == CLEAT_OK)
        status = cleat_require_size("offsets", segments + (segments < SIZE_MAX), cleat_type_size(offset_type));
    return status;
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
                          .on_device = sort_on_device};
    return cleat_sort_run(engine, &job);
}

cleat_status cleat_sort_segments(cleat_engine *engine, void *keys, size_t count, cleat_type type, const void *offsets,
                                 size_t segments, cleat_type offset_type, unsigned flags) {
    segment_sort sort = {.offsets = offsets};
    cleat_status status = make_request(count, type, segments, offset_type, flags, &sort.request);
    if (status == CLEAT_OK)
        status = cleat_require_memory("keys", keys, count, cleat_type_size(type), &sort.keys);
    if (status == CLEAT_OK)
        status = cleat_require_memory("offsets", offsets, offset_count(segments), cleat_type_size(offset_type), NULL);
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

cleat_status cleat_sort_segments_buffer(cleat_engine *engine, cl_mem keys, size_t key_offset, size_t count,
                                        cleat_type type, cl_mem offsets, size_t offsets_offset, size_t segments,
                                        cleat_type offset_type, unsigned flags, cl_mem verdict, cl_uint wait_count,
                                        const cl_event *wait, cl_event *done) {
    cleat_sort_operand operands[3] = {{"keys", {keys, key_offset, count, cleat_type_size(type)}, CL_MEM_READ_WRITE}};
    size_t used = 1;
    if (segments)
        operands[used++] = (cleat_sort_operand){
            "offsets", {offsets, offsets_offset, segments + 1, cleat_type_size(offset_type)}, CL_MEM_READ_ONLY};
    if (verdict)
        operands[used++] = (cleat_sort_operand){"verdict bytes", {verdict, 0, sizeof(uint64_t), 1}, CL_MEM_WRITE_ONLY};

    cleat_segments_buffers buffers = {keys, segments ? offsets : NULL, verdict, key_offset, offsets_offset};
    cleat_segments_request request;
    cleat_buffer_sort call = {0};
    cleat_status status = make_request(count, type, segments, offset_type, flags, &request);
    if (status == CLEAT_OK)
        status = cleat_buffer_sort_begin(&call, engine, operands, used, wait_count, wait);
    if (status == CLEAT_OK)
        status = cleat_device_segments(call.device, &call.chain, buffers, request);
    return cleat_buffer_sort_end(&call, status, done);
}
