/* Queries on a text that is on a device. */
#include "runtime/buffer.h"

#include "runtime/driver.h"
#include "runtime/engine.h"
#include "runtime/require.h"
#include "text/match/device/device_match.h"
#include "text/match/search.h"

static cleat_status check_text(const cleat_device *device, const cleat_buffer_search *buffers) {
    size_t held;
    cl_mem_flags access;
    cleat_status status = cleat_buffer_inspect(device->context, buffers->text, "the text's buffer", &held, &access);
    if (status != CLEAT_OK)
        return status;
    if (access & CL_MEM_WRITE_ONLY)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the text's buffer is write-only for kernels");
    if (buffers->offset > held || buffers->bytes > held - buffers->offset)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%zu bytes from offset %zu run past the text's buffer, which holds %zu",
                          buffers->bytes, buffers->offset, held);
    return CLEAT_OK;
}

static cleat_status check_matches(const cleat_device *device, const cleat_buffer_search *buffers) {
    size_t held;
    cl_mem_flags access;
    cleat_status status =
        cleat_buffer_inspect(device->context, buffers->matches, "the matches' buffer", &held, &access);
    if (status != CLEAT_OK)
        return status;
    if (buffers->matches == buffers->text)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the matches would overwrite the text, as they share a buffer");
    if (access & CL_MEM_READ_ONLY)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the matches' buffer is read-only for kernels");
    if (buffers->capacity > held / sizeof(cleat_match))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "a capacity of %zu runs past the matches' buffer, which holds %zu",
                          buffers->capacity, held / sizeof(cleat_match));
    return cleat_require_buffers_apart(
        "text", (cleat_buffer_range){buffers->text, buffers->offset, buffers->bytes, 1}, "matches",
        (cleat_buffer_range){buffers->matches, 0, buffers->capacity, sizeof(cleat_match)});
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
        status = check_text(device, buffers);
    if (status == CLEAT_OK && buffers->capacity)
        status = check_matches(device, buffers);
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
