/* Aho and Corasick's automaton, of the reversed words. Run backwards over a text, it names the longest word that starts
 * at each position, in at most two steps a byte whatever the words and the text. */
#ifndef CLEAT_TEXT_MATCH_HOST_AUTOMATON_H
#define CLEAT_TEXT_MATCH_HOST_AUTOMATON_H

#include "text/match/host/hit.h"
#include "text/match/host/trie.h"

typedef struct cleat_automaton {
    cleat_trie trie;     /* a node's rank is that of the longest word, forwards, that it ends with */
    uint32_t *fallbacks; /* by cell: the node of its longest proper suffix */
    size_t longest;
    uint8_t labels[256]; /* by byte of the text */
} cleat_automaton;

cleat_status cleat_automaton_create(const cleat_dictionary *dictionary, cleat_automaton **automaton);
void cleat_automaton_free(cleat_automaton *automaton);

/* Also lists the cells of its nodes, level by level, the root first and siblings together. Free the listing. */
cleat_status cleat_automaton_create_listing(const cleat_dictionary *dictionary, cleat_automaton **automaton,
                                            uint32_t **listing, size_t *node_count);

/* Finds the hits of the chunk from position `from` on, and returns their number. `hits` has room for every position. */
size_t cleat_automaton_run(const cleat_automaton *automaton, const cleat_chunk *chunk, size_t from, cleat_hit *hits);

#endif
