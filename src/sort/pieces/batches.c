/* Neighbouring segments travel together, as many as make a piece. One that is longer is a sort of its own.
 * That serves a device with room for all as well, since only one piece at a time needs a copy on the host. */
#include "sort/pieces/batches.h"

#include "base/accessor.h"
#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "sort/pieces/any_size.h"
#include "sort/pieces/room.h"
#include "sort/pieces/trip.h"
#include "sort/pieces/views.h"
#include "sort/segments/device_segments.h"
#include "sort/segments/offsets.h"

typedef struct batcher {
    cleat_device *device;
    const cleat_accessor *keys;
    cleat_offsets offsets;
    cleat_sort_request request;
    unsigned threads;
} batcher;

static size_t start_of(const batcher *all, size_t segment) {
    return (size_t)cleat_offset_at(&all->offsets, segment);
}

/* In keys: those before a segment, and as many more as would take the room of the offsets before it. */
static size_t load_before(const batcher *all, size_t segment) {
    return start_of(all, segment) + segment * (sizeof(uint64_t) / cleat_type_size(all->request.type));
}

/* Takes at least one segment. */
static size_t end_of_batch(const batcher *all, size_t first, size_t piece_keys) {
    size_t low = first + 1, high = all->offsets.segments;
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (load_before(all, middle) - load_before(all, first) <= piece_keys)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static cleat_status sort_uploaded(const void *request, cleat_device *device, cleat_chain *chain,
                                  const cl_mem *buffers) {
    return cleat_device_segments(device, chain, (cleat_segments_buffers){.keys = buffers[0], .offsets = buffers[1]},
                                 *(const cleat_segments_request *)request);
}

/* If the device fails, the keys are as they were. */
static cleat_status sort_whole(const batcher *all, const cleat_accessor *keys, const void *offsets,
                               cleat_segments_request request) {
    cleat_accessor entries = cleat_accessor_of((void *)offsets);
    cleat_cargo cargo[] = {{keys, keys, request.keys.count * cleat_type_size(request.keys.type)},
                           {&entries, NULL, (request.segments + 1) * cleat_type_size(request.offset_type)}};
    return cleat_sort_trip(all->device, cargo, 2, all->threads, sort_uploaded, &request);
}

static cleat_status sort_batch(const batcher *all, size_t first, size_t end) {
    size_t start = start_of(all, first);
    cleat_tail_view view = {all->keys, start * cleat_type_size(all->request.type)};
    cleat_accessor keys = cleat_tail_accessor(&view);
    cleat_segments_request batch = {all->request, end - first, CLEAT_U64, 0};
    batch.keys.count = start_of(all, end) - start;
    if (batch.segments == 1)
        return cleat_device_sort_any(all->device, &keys, batch.keys, all->threads);

    size_t bytes = (batch.segments + 1) * sizeof(uint64_t);
    uint64_t *offsets = cleat_allocate_bulk(bytes);
    if (!offsets)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a copy of the offsets, %zu bytes", bytes);
    offsets[0] = 0;
    for (size_t i = 1; i <= batch.segments; i++) {
        offsets[i] = start_of(all, first + i) - start;
        batch.longest = cleat_max(batch.longest, offsets[i] - offsets[i - 1]);
    }
    cleat_status status = batch.longest < 2 ? CLEAT_OK : sort_whole(all, &keys, offsets, batch);
    cleat_free_bulk(offsets, bytes);
    return status;
}

cleat_status cleat_device_segments_any(cleat_device *device, const cleat_accessor *keys, const void *offsets,
                                       cleat_segments_request request, unsigned threads) {
    batcher all = {device, keys, {offsets, request.segments, request.offset_type}, request.keys, threads};
    size_t load = load_before(&all, request.segments);
    cleat_piece_size size = cleat_piece_size_for(device, load, cleat_type_size(request.keys.type), 0);
    if (load <= size.keys) {
        cleat_status status = sort_whole(&all, keys, offsets, request);
        if (!cleat_piece_size_shrink(&size, status))
            return status;
    }
    for (size_t first = 0; first < request.segments;) {
        size_t end = end_of_batch(&all, first, size.keys);
        cleat_status status = sort_batch(&all, first, end);
        if (status == CLEAT_OK)
            first = end;
        else if (end == first + 1 || !cleat_piece_size_shrink(&size, status))
            return status;
    }
    return CLEAT_OK;
}
