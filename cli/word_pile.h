/* Words from lists as people save them, gathered into one string column. Every error ends the process. */
#ifndef CLEAT_CLI_WORD_PILE_H
#define CLEAT_CLI_WORD_PILE_H

#include <stdbool.h>

#include <cleat/string_table.h>

#include "buffer.h"

typedef struct word_pile {
    buffer bytes, offsets;
    bool raw, has_empty; /* the empty word is never stored, and is noted only if `raw` is set */
} word_pile;

/* The words of a list that have a space or tab at an edge. */
typedef struct padded_words {
    size_t count, first_line;
} padded_words;

word_pile start_pile(bool raw);
void free_pile(word_pile *pile);

/* A table on the pile's own memory. */
cleat_string_table *wrap_pile(const word_pile *pile);

void add_word(word_pile *pile, const char *word, size_t length);

/* Every newline separates two words, so a text that ends with one ends with the empty word. */
void add_lines(word_pile *pile, const char *text, size_t size);

/* Drops what an editor adds. Blanks may be meant, as in " of ", so they stay. */
padded_words add_cleaned_list(word_pile *pile, buffer *list, const char *name);

/* Whether a file starts with `magic`. Also if one byte of that is wrong, or the file ends within it: that is damage,
 * and no list of words. */
bool is_saved(const buffer *file, const char *magic);

#endif
