#include "text/match/search.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "text/match/choice.h"
#include "text/match/device/device_match.h"
#include "text/match/matcher.h"

static const unsigned QUERY_FLAGS = CLEAT_MATCH_WHOLE_WORDS | CLEAT_MATCH_WHOLE_LINES;

static cleat_border border_for(unsigned flags) {
    if (flags & CLEAT_MATCH_WHOLE_LINES)
        return CLEAT_BORDER_LINE;
    return flags & CLEAT_MATCH_WHOLE_WORDS ? CLEAT_BORDER_WORD : CLEAT_BORDER_ANY;
}

cleat_status cleat_search_init(cleat_search *search, cleat_engine *engine, const cleat_matcher *matcher,
                               cleat_match_mode mode, unsigned flags) {
    *search = (cleat_search){.engine = engine, .matcher = matcher};
    if (!matcher)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the matcher is NULL");
    if ((unsigned)mode > CLEAT_MATCH_FIRST_IN_LINE)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%d is not a cleat_match_mode", (int)mode);
    if (flags & CLEAT_MATCH_IGNORE_CASE)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "CLEAT_MATCH_IGNORE_CASE is for cleat_matcher_compile, not a query");
    if (flags & ~QUERY_FLAGS)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "unknown match flags %#x", flags & ~QUERY_FLAGS);

    size_t batch = (size_t)CLEAT_RESULTS_BATCH + matcher->dictionary.deepest;
    search->results = (cleat_results){.dictionary = &matcher->dictionary,
                                      .mode = mode,
                                      .border = border_for(flags),
                                      .batch = cleat_allocate(batch * sizeof(cleat_match))};
    if (!search->results.batch)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a search");
    return cleat_engine_resolve(&search->engine);
}

void cleat_search_destroy(cleat_search *search) {
    free(search->results.batch);
    cleat_host_workspace_destroy(&search->workspace);
}

void cleat_search_send(cleat_search *search, cleat_match_callback callback, void *context, uint64_t *per_word) {
    search->results.callback = callback;
    search->results.context = context;
    search->results.per_word = per_word;
    if (per_word)
        memset(per_word, 0, search->matcher->list.count * sizeof *per_word);
}

static cleat_status search_on_host(cleat_search *search, const cleat_window *window) {
    cleat_status status = cleat_host_match(search->matcher->scanner, window, cleat_engine_threads(search->engine),
                                           &search->workspace, &search->results);
    cleat_results_leave(&search->results, window);
    return status;
}

static cleat_status search_anywhere(cleat_search *search, const cleat_window *window) {
    const char *reason;
    cleat_device *gpu = cleat_match_choose(search->engine, search->results.dictionary, window->to - window->from,
                                           &search->forgone_ns, &reason);
    cleat_record_choice(gpu, reason);
    if (gpu) {
        cleat_results before = search->results;
        cleat_status status = cleat_device_match(gpu, window, cleat_engine_threads(search->engine), &search->results);
        /* What has been delivered cannot be taken back. */
        if (status == CLEAT_OK || search->results.total != before.total)
            return status;
        search->results = before;
        char failure[256];
        (void)snprintf(failure, sizeof failure, "the GPU could not take the text: %s", cleat_last_error());
        cleat_record_choice(NULL, failure);
    }
    return search_on_host(search, window);
}

cleat_status cleat_search_window(cleat_search *search, const cleat_window *window) {
    if (search->results.stopped)
        return CLEAT_OK;
    cleat_engine_kind kind = cleat_engine_kind_of(search->engine);
    if (kind == CLEAT_ENGINE_AUTO)
        return search_anywhere(search, window);
    cleat_device *device = NULL;
    cleat_status status = kind == CLEAT_ENGINE_DEVICE ? cleat_engine_device(search->engine, &device) : CLEAT_OK;
    if (status != CLEAT_OK)
        return status;
    cleat_record_choice(device, "it was asked for");
    return device ? cleat_device_match(device, window, cleat_engine_threads(search->engine), &search->results)
                  : search_on_host(search, window);
}
