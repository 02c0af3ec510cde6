/* A dictionary as a trie in a double array: a node's child for a byte is the cell at the node's base plus that byte, if
 * that cell names the node as its parent. */
#ifndef CLEAT_TEXT_MATCH_HOST_TRIE_H
#define CLEAT_TEXT_MATCH_HOST_TRIE_H

#include "text/match/dictionary.h"

enum { CLEAT_TRIE_ROOT = 0 };

/* Marks the rank at a leaf that stands for the rest of its word, which has yet to be compared. */
#define CLEAT_TRIE_TAIL 0x80000000u

typedef struct cleat_trie_cell {
    uint32_t base; /* 0 in a leaf */
    uint32_t parent;
} cleat_trie_cell;

typedef struct cleat_trie {
    cleat_trie_cell *cells;
    uint32_t *ranks; /* by cell */
    size_t cell_count, capacity;
} cleat_trie;

/* For walks from the root. A node's rank is that of the longest word on the path to it, or a tail.
 * Destroy the trie whatever the status. */
cleat_status cleat_trie_init_with_tails(cleat_trie *trie, const cleat_dictionary *dictionary);

/* For an automaton. Every byte has its node, and a node's rank is that of the word that ends there, or 0.
 * `nodes` has room for one more than the dictionary's bytes, and receives all `node_count` of them, level by level. */
cleat_status cleat_trie_init_in_full(cleat_trie *trie, const cleat_dictionary *dictionary, uint32_t *nodes,
                                     size_t *node_count);

void cleat_trie_destroy(cleat_trie *trie);

#endif
