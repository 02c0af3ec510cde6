/* Finds the longest word at each of many candidate positions, by walking a trie from all of them at once. */
#ifndef CLEAT_TEXT_MATCH_HOST_WALK_H
#define CLEAT_TEXT_MATCH_HOST_WALK_H

#include "text/match/host/hit.h"
#include "text/match/host/trie.h"

enum { CLEAT_WALK_MAX_CANDIDATES = 3072 };

typedef struct cleat_walker {
    const cleat_dictionary *dictionary;
    cleat_trie trie;
    struct cleat_shortcut *shortcuts; /* by hash of four bytes */
    unsigned shortcut_shift;
} cleat_walker;

/* The dictionary must outlive it. Destroy the walker whatever the status. */
cleat_status cleat_walker_init(cleat_walker *walker, const cleat_dictionary *dictionary);
void cleat_walker_destroy(cleat_walker *walker);

/* `hits` comes with `count` ascending starts, and leaves with those that have a word, whose number is returned.
 * The steps taken come off `budget`. If that turns negative the walk gives up, and its results mean nothing. */
size_t cleat_walk(const cleat_walker *walker, const cleat_chunk *chunk, cleat_hit *hits, size_t count, int64_t *budget);

#endif
