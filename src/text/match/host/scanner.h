/* Finds the longest word at each position of a chunk, on one thread. A sieve proposes positions and a walk of the trie
 * settles them, unless that grows too costly: then the automaton takes over, which keeps the time linear. */
#ifndef CLEAT_TEXT_MATCH_HOST_SCANNER_H
#define CLEAT_TEXT_MATCH_HOST_SCANNER_H

#include "base/cpu.h"
#include "text/match/dictionary.h"
#include "text/match/host/hit.h"

typedef enum cleat_sieve_kind { CLEAT_SIEVE_NIBBLES, CLEAT_SIEVE_GRAMS, CLEAT_SIEVE_STRIDES } cleat_sieve_kind;

typedef struct cleat_scanner_plan {
    cleat_sieve_kind sieve; /* grams stand in for one that does not suit the words or the instruction set */
    cleat_isa isa;
    size_t chunk_bytes;
    int64_t steps_per_byte;  /* that walks may take, on average over a chunk */
    int64_t automaton_price; /* steps beyond those that walks may take in all, before the automaton is built */
} cleat_scanner_plan;

/* Thread-safe. */
typedef struct cleat_scanner cleat_scanner;

/* Grows as needed. Free `hits` afterwards. */
typedef struct cleat_hit_list {
    cleat_hit *hits;
    size_t count, capacity;
} cleat_hit_list;

cleat_scanner_plan cleat_scanner_plan_for(const cleat_dictionary *dictionary);

/* The dictionary must outlive it. Free the scanner whatever the status. */
cleat_status cleat_scanner_create(const cleat_dictionary *dictionary, cleat_scanner_plan plan, cleat_scanner **scanner);
void cleat_scanner_free(cleat_scanner *scanner);

size_t cleat_scanner_chunk_bytes(const cleat_scanner *scanner);

/* Replaces the list with the longest word that passes `border` at each position that has one, in order.
 * With `first_in_line`, hits that are not the first of their line may be left out. */
cleat_status cleat_scanner_run(cleat_scanner *scanner, const cleat_chunk *chunk, cleat_border border,
                               bool first_in_line, cleat_hit_list *list);

#endif
