/* Files of numbers as text. Every error ends the process. */
#ifndef CLEAT_CLI_TEXT_H
#define CLEAT_CLI_TEXT_H

#include "input.h"
#include "numbers/complaints.h"
#include "output.h"
#include "sort/sorter.h"

/* Leading lines that were skipped. */
typedef struct text_title {
    size_t first_line, last_line; /* 0 if there are none */
    excerpt start;
} text_title;

/* Inferred integers are kept in the narrowest type that holds them, since narrow keys sort sooner. */
text_title read_text(input *source, const text_rules *rules, size_t threads, sorter *keys);

void write_text(output *sink, const key_array *keys, char mark, size_t threads);

#endif
