#include "text/match/device/device_match.h"

#include "base/accessor.h"
#include "base/arithmetic.h"
#include "runtime/transfer.h"
#include "text/match/device/pass.h"

/* The positions from `from` on, at most `most`, with the byte before them and the longest word's reach after. */
static cleat_window part_of(const cleat_window *whole, size_t from, size_t most, size_t longest) {
    size_t start = from - (from > 0);
    /* Any fewer, and reading the reach again each time would not be linear. */
    size_t to = from + cleat_min(whole->to - from, cleat_max(most, longest));
    size_t end = to + cleat_min(whole->bytes - to, longest);
    return (cleat_window){whole->text ? whole->text + start : NULL, from - start, to - start, end - start,
                          whole->origin + start};
}

static cleat_status upload_and_run(const cleat_pass *pass, const cleat_window *part, unsigned threads) {
    cleat_device *device = pass->device;
    cleat_block *text;
    cleat_status status = cleat_pool_take(device->memory, part->bytes, device->own_queue, &text);
    if (status != CLEAT_OK)
        return status;
    cleat_accessor source = cleat_accessor_of((void *)part->text);
    status = cleat_upload(&(cleat_transfer){device, device->own_queue, text->buffer, 0, part->bytes, &source, threads});
    if (status == CLEAT_OK)
        status = cleat_pass_run(pass, text->buffer, 0, part);
    if (status == CLEAT_OK)
        cleat_results_leave(pass->results, part);
    cleat_pool_give(device->memory, text, NULL);
    return status;
}

/* The text is in `search`'s buffer, or without one in the window. */
static cleat_status search_parts(cleat_device *device, const cleat_window *whole, const cleat_buffer_search *search,
                                 unsigned threads, cleat_results *results) {
    const cleat_dictionary *dictionary = results->dictionary;
    if (dictionary->count == 0 || whole->from == whole->to)
        return CLEAT_OK;
    cleat_match_tuning tuning = cleat_match_tuning_for(device);
    cleat_resident *resident;
    cleat_status status = cleat_resident_acquire(device, dictionary, &tuning, &resident);
    if (status != CLEAT_OK)
        return status;

    cleat_pass pass = {device, &tuning, resident, results, search->matches, search->capacity};
    size_t most = search->text ? tuning.window_bytes : tuning.upload_bytes;
    for (size_t from = whole->from; status == CLEAT_OK && from < whole->to && !results->stopped;) {
        cleat_window part = part_of(whole, from, most, dictionary->longest);
        status = search->text ? cleat_pass_run(&pass, search->text, search->offset + from - part.from, &part)
                              : upload_and_run(&pass, &part, threads);
        from += part.to - part.from;
    }
    cleat_resident_release(resident);
    return status;
}

cleat_status cleat_device_match(cleat_device *device, const cleat_window *window, unsigned threads,
                                cleat_results *results) {
    return search_parts(device, window, &(cleat_buffer_search){0}, threads, results);
}

cleat_status cleat_device_match_buffer(cleat_device *device, const cleat_buffer_search *search,
                                       cleat_results *results) {
    return search_parts(device, &(cleat_window){.to = search->bytes, .bytes = search->bytes}, search, 1, results);
}
