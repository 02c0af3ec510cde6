#include "text/match/device/device_match.h"

#include <stdatomic.h>

#include "base/accessor.h"
#include "base/arithmetic.h"
#include "base/error.h"
#include "base/threads.h"
#include "runtime/driver.h"
#include "runtime/transfer.h"
#include "text/match/device/pass.h"

/* The next positions, at most `most`, with the byte before them and the longest word's reach after. Moves `from` on. */
static cleat_window take_part(const cleat_device_pass *pass, const cleat_window *whole, size_t *from, size_t most) {
    size_t longest = pass->results->dictionary->longest;
    size_t first = *from;
    size_t start = first - (first > 0);
    /* Any fewer, and reading the reach again each time would not be linear. */
    *from += cleat_min(whole->to - first, cleat_max(most, longest));
    size_t end = *from + cleat_min(whole->bytes - *from, longest);
    return (cleat_window){whole->text ? whole->text + start : NULL, first - start, *from - start, end - start,
                          whole->origin + start};
}

/* A part of a text in host memory, on its way to the device. */
typedef struct staged {
    cleat_window part;
    cleat_block *block;
    cleat_failure outcome;
} staged;

/* One part is searched, on the caller's thread, while the next is uploaded. */
typedef struct relay {
    const cleat_device_pass *pass;
    unsigned threads;
    cl_command_queue upload_queue;
    staged current, next;
    atomic_bool is_claimed; /* the upload */
} relay;

static void upload(const relay *steps, staged *next) {
    cleat_device *device = steps->pass->device;
    cleat_accessor source = cleat_accessor_of((void *)next->part.text);
    cleat_status status = cleat_pool_take(device->memory, next->part.bytes, steps->upload_queue, &next->block);
    if (status == CLEAT_OK)
        status = cleat_upload(&(cleat_transfer){device, steps->upload_queue, next->block->buffer, 0, next->part.bytes,
                                                &source, steps->threads});
    cleat_failure_save(&next->outcome, status);
}

static void take_step(void *context, unsigned worker) {
    relay *steps = context;
    staged *current = &steps->current;
    if (worker == 0 && current->block) {
        cleat_status status = cleat_device_pass_run(steps->pass, current->block->buffer, 0, &current->part);
        cleat_failure_save(&current->outcome, status);
        if (status == CLEAT_OK)
            cleat_results_leave(steps->pass->results, &current->part);
    }
    if (steps->next.part.bytes && !atomic_exchange(&steps->is_claimed, true))
        upload(steps, &steps->next);
}

static cleat_status search_host_memory(const cleat_device_pass *pass, const cleat_window *whole, unsigned threads) {
    cl_command_queue second_queue = NULL;
    bool overlaps = threads > 1 && whole->to - whole->from > pass->tuning->upload_bytes;
    cleat_status status = overlaps ? cleat_device_new_queue(pass->device, &second_queue) : CLEAT_OK;
    if (status != CLEAT_OK)
        return status;
    relay steps = {.pass = pass, .threads = threads, .upload_queue = overlaps ? second_queue : pass->device->own_queue};
    size_t from = whole->from;
    do {
        steps.current = steps.next;
        steps.next = (staged){0};
        steps.is_claimed = false;
        if (from < whole->to)
            steps.next.part = take_part(pass, whole, &from, pass->tuning->upload_bytes);
        cleat_parallel(overlaps && steps.current.block && steps.next.part.bytes ? 2 : 1, take_step, &steps);
        cleat_pool_give(pass->device->memory, steps.current.block, NULL);
        status = cleat_failure_raise(&steps.current.outcome);
        if (status == CLEAT_OK && !pass->results->stopped)
            status = cleat_failure_raise(&steps.next.outcome);
    } while (status == CLEAT_OK && steps.next.block && !pass->results->stopped);
    cleat_pool_give(pass->device->memory, steps.next.block, NULL);
    if (second_queue)
        CL->clReleaseCommandQueue(second_queue);
    return status;
}

static cleat_status search_buffer(const cleat_device_pass *pass, const cleat_window *whole, cl_mem text,
                                  size_t offset) {
    cleat_status status = CLEAT_OK;
    for (size_t from = 0; status == CLEAT_OK && from < whole->to && !pass->results->stopped;) {
        cleat_window part = take_part(pass, whole, &from, pass->tuning->window_bytes);
        status = cleat_device_pass_run(pass, text, offset + (size_t)part.origin, &part);
    }
    return status;
}

/* The text is in `buffers`, or else in the window. */
static cleat_status search(cleat_device *device, const cleat_window *whole, const cleat_buffer_search *buffers,
                           unsigned threads, cleat_results *results) {
    if (results->dictionary->count == 0 || whole->from == whole->to)
        return CLEAT_OK;
    cleat_match_tuning tuning = cleat_match_tuning_for(device);
    cleat_resident *resident;
    cleat_status status = cleat_resident_acquire(device, results->dictionary, &tuning, &resident);
    if (status != CLEAT_OK)
        return status;
    cleat_device_pass pass = {device, &tuning, resident, results, buffers->matches, buffers->capacity};
    status = buffers->text ? search_buffer(&pass, whole, buffers->text, buffers->offset)
                           : search_host_memory(&pass, whole, threads);
    cleat_resident_release(resident);
    return status;
}

cleat_status cleat_device_match(cleat_device *device, const cleat_window *window, unsigned threads,
                                cleat_results *results) {
    return search(device, window, &(cleat_buffer_search){0}, threads, results);
}

cleat_status cleat_device_match_buffer(cleat_device *device, const cleat_buffer_search *buffers,
                                       cleat_results *results) {
    return search(device, &(cleat_window){.to = buffers->bytes, .bytes = buffers->bytes}, buffers, 1, results);
}
