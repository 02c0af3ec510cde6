/* Finds the longest word at each of many candidate positions, by walking a trie from all of them at once. */
#ifndef CLEAT_TEXT_MATCH_HOST_WALK_H
#define CLEAT_TEXT_MATCH_HOST_WALK_H

#include "text/match/host/hit.h"
#include "text/match/host/trie.h"

enum { CLEAT_WALK_MAX_CANDIDATES = 3072 };

/* `hits` comes with `count` ascending starts, and leaves with those that have a word, whose number is returned.
 * The steps taken come off `budget`. If that turns negative the walk gives up, and its results mean nothing. */
size_t cleat_walk(const cleat_trie *trie, const cleat_dictionary *dictionary, const cleat_chunk *chunk, cleat_hit *hits,
                  size_t count, int64_t *budget);

#endif
