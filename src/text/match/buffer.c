/* Queries on a text that is on a device. */
#include "runtime/driver.h"
#include "runtime/engine.h"
#include "runtime/require.h"
#include "text/match/device/device_match.h"
#include "text/match/search.h"

static cleat_status check_buffers(const cleat_device *device, const cleat_buffer_search *buffers) {
    cleat_buffer_range text = {buffers->text, buffers->offset, buffers->bytes, 1};
    cleat_buffer_range matches = {buffers->matches, 0, buffers->capacity, sizeof(cleat_match)};
    cleat_status status = cleat_require_buffer(device, "text bytes", text, CL_MEM_READ_ONLY);
    if (status != CLEAT_OK || !buffers->capacity)
        return status;
    status = cleat_require_buffer(device, "matches", matches, CL_MEM_WRITE_ONLY);
    return status == CLEAT_OK ? cleat_require_buffers_apart("text", text, "matches", matches) : status;
}

typedef struct outputs {
    cleat_match_callback callback;
    void *context;
    uint64_t *total, *per_word;
} outputs;

static cleat_status run(cleat_search *search, const cleat_buffer_search *buffers, outputs to) {
    cleat_device *device;
    cleat_status status = cleat_engine_device(search->engine, &device);
    if (status == CLEAT_OK)
        status = check_buffers(device, buffers);
    if (status == CLEAT_OK && search->results.mode == CLEAT_MATCH_FIRST_IN_LINE)
        status = cleat_fail(CLEAT_ERROR_UNSUPPORTED, "CLEAT_MATCH_FIRST_IN_LINE takes a text in host memory");
    if (status != CLEAT_OK)
        return status;

    cleat_record_choice(device, "the text is on it");
    cleat_search_send(search, to.callback, to.context, to.per_word);
    status = cleat_check(CL->clFinish(device->queue), "wait for the engine's queue");
    if (status == CLEAT_OK)
        status = cleat_device_match_buffer(device, buffers, &search->results);
    if (status == CLEAT_OK && to.total)
        *to.total = search->results.total;
    return status;
}

static cleat_status search_buffer(cleat_engine *engine, const cleat_matcher *matcher, cleat_buffer_search buffers,
                                  cleat_match_mode mode, unsigned flags, outputs to) {
    cleat_search search;
    cleat_status status = cleat_search_init(&search, engine, matcher, mode, flags);
    if (status == CLEAT_OK)
        status = run(&search, &buffers, to);
    cleat_search_destroy(&search);
    return status;
}

cleat_status cleat_match_find_buffer(cleat_engine *engine, const cleat_matcher *matcher, cl_mem text, size_t offset,
                                     size_t bytes, cleat_match_mode mode, unsigned flags, cleat_match_callback callback,
                                     void *context) {
    if (!callback)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the callback is NULL");
    return search_buffer(engine, matcher, (cleat_buffer_search){text, offset, bytes, NULL, 0}, mode, flags,
                         (outputs){.callback = callback, .context = context});
}

cleat_status cleat_match_count_buffer(cleat_engine *engine, const cleat_matcher *matcher, cl_mem text, size_t offset,
                                      size_t bytes, cleat_match_mode mode, unsigned flags, uint64_t *total,
                                      uint64_t *per_word) {
    return search_buffer(engine, matcher, (cleat_buffer_search){text, offset, bytes, NULL, 0}, mode, flags,
                         (outputs){.total = total, .per_word = per_word});
}

cleat_status cleat_match_find_to_buffer(cleat_engine *engine, const cleat_matcher *matcher, cl_mem text, size_t offset,
                                        size_t bytes, cleat_match_mode mode, unsigned flags, cl_mem matches,
                                        size_t capacity, uint64_t *total) {
    return search_buffer(engine, matcher,
                         (cleat_buffer_search){text, offset, bytes, capacity ? matches : NULL, capacity}, mode, flags,
                         (outputs){.total = total});
}
