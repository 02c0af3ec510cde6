/* Queries on a whole text in host memory. */
#include "base/error.h"
#include "text/match/search.h"

static cleat_status search_text(cleat_engine *engine, const cleat_matcher *matcher, const void *text, size_t bytes,
                                cleat_match_mode mode, unsigned flags, cleat_match_callback callback, void *context,
                                uint64_t *total, uint64_t *per_word) {
    if (!text && bytes)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the text is NULL, with a size of %zu", bytes);
    cleat_search search;
    cleat_status status = cleat_search_init(&search, engine, matcher, mode, flags);
    if (status == CLEAT_OK) {
        cleat_search_send(&search, callback, context, per_word);
        status = cleat_search_window(&search, &(cleat_window){.text = text, .to = bytes, .bytes = bytes});
    }
    if (status == CLEAT_OK && total)
        *total = search.results.total;
    cleat_search_destroy(&search);
    return status;
}

cleat_status cleat_match_find(cleat_engine *engine, const cleat_matcher *matcher, const void *text, size_t bytes,
                              cleat_match_mode mode, unsigned flags, cleat_match_callback callback, void *context) {
    if (!callback)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the callback is NULL");
    return search_text(engine, matcher, text, bytes, mode, flags, callback, context, NULL, NULL);
}

cleat_status cleat_match_count(cleat_engine *engine, const cleat_matcher *matcher, const void *text, size_t bytes,
                               cleat_match_mode mode, unsigned flags, uint64_t *total, uint64_t *per_word) {
    return search_text(engine, matcher, text, bytes, mode, flags, NULL, NULL, total, per_word);
}
