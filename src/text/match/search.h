/* One query over one text, which may come in several windows. It validates, and chooses an engine for each. */
#ifndef CLEAT_TEXT_MATCH_SEARCH_H
#define CLEAT_TEXT_MATCH_SEARCH_H

#include "text/match/host/host_match.h"

typedef struct cleat_search {
    cleat_engine *engine;
    const cleat_matcher *matcher;
    cleat_results results;
    cleat_host_workspace workspace;
    double forgone_ns; /* see cleat_match_choose */
} cleat_search;

/* The search only counts, until `cleat_search_send` says otherwise. Destroy it whatever the status. */
cleat_status cleat_search_init(cleat_search *search, cleat_engine *engine, const cleat_matcher *matcher,
                               cleat_match_mode mode, unsigned flags);
void cleat_search_destroy(cleat_search *search);

/* `callback` and `per_word` may be NULL. Clears `per_word`. */
void cleat_search_send(cleat_search *search, cleat_match_callback callback, void *context, uint64_t *per_word);

/* Each window starts where the one before ended. */
cleat_status cleat_search_window(cleat_search *search, const cleat_window *window);

#endif
