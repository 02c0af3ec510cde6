/* Aho and Corasick's automaton, of the reversed words. Run backwards over a text, it names the longest word that starts
 * at each position, in at most two steps a byte whatever the words and the text. */
#ifndef CLEAT_TEXT_MATCH_HOST_AUTOMATON_H
#define CLEAT_TEXT_MATCH_HOST_AUTOMATON_H

#include "text/match/dictionary.h"
#include "text/match/host/hit.h"

typedef struct cleat_automaton cleat_automaton;

/* The dictionary must outlive it. */
cleat_status cleat_automaton_create(const cleat_dictionary *dictionary, cleat_automaton **automaton);
void cleat_automaton_free(cleat_automaton *automaton);

/* Finds the hits of the chunk from position `from` on, and returns their number. `hits` has room for every position. */
size_t cleat_automaton_run(const cleat_automaton *automaton, const cleat_chunk *chunk, size_t from, cleat_hit *hits);

#endif
