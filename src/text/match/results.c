#include "text/match/results.h"

#include "base/arithmetic.h"

void cleat_results_deliver(cleat_results *results, const cleat_match *matches, size_t count) {
    if (count == 0 || results->stopped)
        return;
    results->total += count;
    for (size_t i = 0; results->per_word && i < count; i++)
        results->per_word[matches[i].word]++;
    if (results->callback)
        results->stopped = results->callback(results->context, matches, count) != 0;
}

static inline cleat_match match_of(const cleat_word *word, uint64_t start) {
    return (cleat_match){start, start + word->length, word->index};
}

/* Each of these fills the batch from the first hits, and returns how many it used. */

static size_t take_all(cleat_results *results, uint64_t origin, const cleat_hit *hits, size_t count, size_t *filled) {
    const cleat_word *words = results->dictionary->words;
    const uint32_t *shorter = results->dictionary->shorter[results->border];
    bool takes_every_prefix = results->border == CLEAT_BORDER_ANY;
    cleat_match *batch = results->batch;
    size_t size = 0;
    size_t used = 0;
    for (; used < count && size < CLEAT_RESULTS_BATCH; used++) {
        cleat_hit hit = hits[used];
        if (takes_every_prefix)
            size += words[hit.rank].depth;
        else
            for (uint32_t rank = hit.rank; rank; rank = shorter[rank])
                size++;
        cleat_match *match = batch + size;
        for (uint32_t rank = hit.rank; rank; rank = shorter[rank])
            *--match = match_of(&words[rank], origin + hit.start);
    }
    *filled = size;
    return used;
}

static size_t take_longest(cleat_results *results, uint64_t origin, const cleat_hit *hits, size_t count,
                           size_t *filled) {
    const cleat_word *words = results->dictionary->words;
    uint64_t excludes = -(uint64_t)(results->mode == CLEAT_MATCH_LEFTMOST_LONGEST);
    uint64_t resume = results->resume;
    cleat_match *batch = results->batch;
    size_t size = 0;
    count = cleat_min(count, CLEAT_RESULTS_BATCH);
    for (size_t i = 0; i < count; i++) {
        cleat_match match = match_of(&words[hits[i].rank], origin + hits[i].start);
        uint64_t is_taken = match.start >= resume;
        batch[size] = match;
        size += is_taken;
        resume ^= (resume ^ match.end) & excludes & -is_taken;
    }
    results->resume = resume;
    *filled = size;
    return count;
}

/* Moves `resume` past the end of the matched line, or of the window if that comes first. */
static void leave_line(cleat_results *results, const cleat_window *window) {
    size_t from = (size_t)(results->resume - window->origin);
    const uint8_t *newline = memchr(window->text + from, '\n', window->to - from);
    results->in_matched_line = !newline;
    results->resume = window->origin + (newline ? (size_t)(newline - window->text) + 1 : window->to);
}

static bool is_first_in_line(cleat_results *results, const cleat_window *window, uint64_t start) {
    if (results->in_matched_line)
        leave_line(results, window);
    if (start < results->resume)
        return false;
    results->resume = start;
    results->in_matched_line = true;
    return true;
}

static size_t take_first_in_line(cleat_results *results, const cleat_window *window, uint64_t origin,
                                 const cleat_hit *hits, size_t count, size_t *filled) {
    size_t size = 0;
    count = cleat_min(count, CLEAT_RESULTS_BATCH);
    for (size_t i = 0; i < count; i++)
        if (is_first_in_line(results, window, origin + hits[i].start))
            results->batch[size++] = match_of(&results->dictionary->words[hits[i].rank], origin + hits[i].start);
    *filled = size;
    return count;
}

void cleat_results_take_hits(cleat_results *results, const cleat_window *window, size_t base, const cleat_hit *hits,
                             size_t count) {
    if (results->mode == CLEAT_MATCH_ALL && results->border == CLEAT_BORDER_ANY && !results->callback &&
        !results->per_word) {
        uint64_t total = 0;
        for (size_t i = 0; i < count; i++)
            total += results->dictionary->words[hits[i].rank].depth;
        results->total += total;
        return;
    }
    uint64_t origin = window->origin + base;
    for (size_t used = 0, filled; used < count && !results->stopped;) {
        if (results->mode == CLEAT_MATCH_ALL)
            used += take_all(results, origin, hits + used, count - used, &filled);
        else if (results->mode == CLEAT_MATCH_FIRST_IN_LINE)
            used += take_first_in_line(results, window, origin, hits + used, count - used, &filled);
        else
            used += take_longest(results, origin, hits + used, count - used, &filled);
        cleat_results_deliver(results, results->batch, filled);
    }
}

void cleat_results_leave(cleat_results *results, const cleat_window *window) {
    if (results->in_matched_line)
        leave_line(results, window);
}
