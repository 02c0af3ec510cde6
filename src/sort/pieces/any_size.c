#include "sort/pieces/any_size.h"

#include "sort/device/device_sort.h"
#include "sort/pieces/pieces.h"
#include "sort/pieces/room.h"
#include "sort/pieces/views.h"
#include "sort/stable/device/device_stable.h"

static cleat_status enqueue_keys(cleat_device *device, cl_command_queue queue, const cl_mem *buffers,
                                 cleat_sort_request request, size_t payload_bytes, cl_event *done) {
    (void)payload_bytes;
    return cleat_device_sort_buffer(device, queue, buffers[0], 0, request, 0, NULL, done);
}

cleat_status cleat_device_sort_any(cleat_device *device, const cleat_accessor *keys, cleat_sort_request request,
                                   unsigned threads) {
    size_t key_bytes = cleat_type_size(request.type);
    if (cleat_device_may_hold(device, request.count, key_bytes, 0)) {
        cleat_status status = cleat_device_sort(device, keys, request, threads);
        if (status != CLEAT_ERROR_MEMORY)
            return status;
    }
    return cleat_sort_in_pieces(&(cleat_piecewise_sort){.device = device,
                                                        .request = request,
                                                        .keys = {keys, keys, key_bytes},
                                                        .enqueue = enqueue_keys,
                                                        .threads = threads});
}

static cleat_status enqueue_pairs(cleat_device *device, cl_command_queue queue, const cl_mem *buffers,
                                  cleat_sort_request request, size_t payload_bytes, cl_event *done) {
    return cleat_device_stable_buffer(device, queue, (cleat_stable_buffers){.keys = buffers[0], .values = buffers[1]},
                                      (cleat_stable_request){.keys = request, .value_bytes = payload_bytes}, 0, NULL,
                                      done);
}

cleat_status cleat_device_stable_any(cleat_device *device, const cleat_accessor *keys, const cleat_accessor *values,
                                     cleat_stable_request request, unsigned threads) {
    size_t key_bytes = cleat_type_size(request.keys.type);
    if (cleat_device_may_hold(device, request.keys.count, key_bytes, request.value_bytes)) {
        cleat_status status = cleat_device_stable(device, keys, values, request, threads);
        if (status != CLEAT_ERROR_MEMORY)
            return status;
    }
    /* In pieces, an argsort is a sort of pairs whose payloads count up, and whose keys are dropped at the end. */
    cleat_accessor counting = cleat_counting_accessor(&request.value_bytes);
    return cleat_sort_in_pieces(
        &(cleat_piecewise_sort){.device = device,
                                .request = request.keys,
                                .keys = {keys, request.is_argsort ? NULL : keys, key_bytes},
                                .payloads = {request.is_argsort ? &counting : values, values, request.value_bytes},
                                .enqueue = enqueue_pairs,
                                .threads = threads});
}
