#include "sort/pieces/any_size.h"

#include "sort/device/device_sort.h"
#include "sort/pieces/pieces.h"
#include "sort/pieces/room.h"
#include "sort/pieces/trip.h"
#include "sort/pieces/views.h"
#include "sort/stable/device/device_stable.h"

static cleat_status sort_keys(const void *request, cleat_device *device, cleat_chain *chain, const cl_mem *buffers) {
    return cleat_device_sort(device, chain, buffers[0], 0, *(const cleat_sort_request *)request);
}

cleat_status cleat_device_sort_any(cleat_device *device, const cleat_accessor *keys, cleat_sort_request request,
                                   unsigned threads) {
    size_t key_bytes = cleat_type_size(request.type);
    if (cleat_device_may_hold(device, request.count, key_bytes, 0)) {
        cleat_cargo cargo = {keys, keys, request.count * key_bytes};
        cleat_status status = cleat_sort_trip(device, &cargo, 1, threads, sort_keys, &request);
        if (status != CLEAT_ERROR_MEMORY)
            return status;
    }
    return cleat_sort_in_pieces(device, request, (cleat_column){keys, keys, key_bytes}, (cleat_column){0}, threads);
}

static cleat_status sort_stably(const void *request, cleat_device *device, cleat_chain *chain, const cl_mem *buffers) {
    return cleat_device_stable(device, chain, (cleat_stable_buffers){.keys = buffers[0], .values = buffers[1]},
                               *(const cleat_stable_request *)request);
}

cleat_status cleat_device_stable_any(cleat_device *device, const cleat_accessor *keys, const cleat_accessor *values,
                                     cleat_stable_request request, unsigned threads) {
    size_t count = request.keys.count, key_bytes = cleat_type_size(request.keys.type);
    const cleat_accessor *sorted_keys = request.is_argsort ? NULL : keys;
    if (cleat_device_may_hold(device, count, key_bytes, request.value_bytes)) {
        cleat_cargo cargo[] = {{keys, sorted_keys, count * key_bytes},
                               {request.is_argsort ? NULL : values, values, count * request.value_bytes}};
        cleat_status status = cleat_sort_trip(device, cargo, 2, threads, sort_stably, &request);
        if (status != CLEAT_ERROR_MEMORY)
            return status;
    }
    /* In pieces, an argsort is a sort of pairs whose payloads count up, and whose keys are dropped at the end. */
    cleat_accessor counting = cleat_counting_accessor(&request.value_bytes);
    cleat_column payloads = {request.is_argsort ? &counting : values, values, request.value_bytes};
    return cleat_sort_in_pieces(device, request.keys, (cleat_column){keys, sorted_keys, key_bytes}, payloads, threads);
}
