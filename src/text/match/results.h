/* Turns what an engine finds into what the caller asked for: matches of one mode, in batches, and their counts. */
#ifndef CLEAT_TEXT_MATCH_RESULTS_H
#define CLEAT_TEXT_MATCH_RESULTS_H

#include "text/match/dictionary.h"
#include "text/match/host/hit.h"
#include "text/match/window.h"

enum { CLEAT_RESULTS_BATCH = 512 };

typedef struct cleat_results {
    const cleat_dictionary *dictionary;
    cleat_match_mode mode;
    cleat_border border;
    cleat_match_callback callback; /* may be NULL */
    void *context;
    uint64_t *per_word; /* may be NULL */

    uint64_t total;
    uint64_t resume;      /* a match that starts before this is passed over */
    bool in_matched_line; /* whose end has yet to be seen; it is at `resume` or later */
    bool stopped;

    cleat_match *batch; /* room for a batch, and for all the words at one position beyond it */
} cleat_results;

/* Counts matches, which are final, and hands them to the callback. */
void cleat_results_deliver(cleat_results *results, const cleat_match *matches, size_t count);

/* Takes the longest words of a window, in order. Their starts count from text[`base`]. */
void cleat_results_take_hits(cleat_results *results, const cleat_window *window, size_t base, const cleat_hit *hits,
                             size_t count);

/* Follows the last matches of each window. */
void cleat_results_leave(cleat_results *results, const cleat_window *window);

#endif
