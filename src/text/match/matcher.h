#ifndef CLEAT_TEXT_MATCH_MATCHER_H
#define CLEAT_TEXT_MATCH_MATCHER_H

#include "text/match/dictionary.h"
#include "text/match/host/scanner.h"

struct cleat_matcher {
    cleat_word_list list; /* as given */
    uint32_t *order;      /* of the list, once folded */
    cleat_string_table *table;
    cleat_dictionary dictionary;
    cleat_scanner *scanner;
};

/* A matcher with room for a list and its order, which the caller fills. Close it whatever the status. */
cleat_status cleat_matcher_allocate(size_t count, size_t total_bytes, cleat_matcher **matcher);

/* Builds the rest from the list. Unless `has_order`, that includes the order. */
cleat_status cleat_matcher_build(cleat_matcher *matcher, bool folds, bool has_order);

#endif
