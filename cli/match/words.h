/* The words of -e and -f, from lists as people save them or from a saved dictionary, as one matcher. */
#ifndef CLEAT_CLI_MATCH_WORDS_H
#define CLEAT_CLI_MATCH_WORDS_H

#include <cleat/match.h>

#include "arguments.h"

typedef struct word_list {
    cleat_matcher *matcher; /* of all but the empty word; none holds a '\n' */
    size_t count, longest;  /* of the matcher's words */
    bool has_empty;
    bool varied;      /* two of the words differ, be one the empty word */
    bool starts[256]; /* whether a word starts with this byte */
} word_list;

/* These end the process at any error. */
word_list load_words(const match_request *request);
void save_words(const word_list *words, const match_request *request);

/* For each word, whether it repeats an earlier one. The caller frees the array. */
bool *find_repeats(const word_list *words, cleat_engine *engine);

#endif
