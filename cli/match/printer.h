/* The forms of the output: grep's, plain or in colour, and JSON. What to print is decided elsewhere. */
#ifndef CLEAT_CLI_MATCH_PRINTER_H
#define CLEAT_CLI_MATCH_PRINTER_H

#include <cleat/match.h>

#include "arguments.h"
#include "buffer.h"
#include "colors.h"
#include "output.h"
#include "source.h"

typedef struct printer {
    const match_request *request;
    const cleat_string_table *words;
    palette colors;
    output sink;
    buffer pending;

    const char *name; /* of the text at hand */
    size_t name_length;
    bool shows_name;

    /* The line at hand. */
    uint64_t number;
    char separator;
    color line_color, match_color;
} printer;

void printer_open(printer *out, const match_request *request, const cleat_matcher *matcher);
void printer_begin_text(printer *out, const text_source *source);
void printer_flush(printer *out);
void printer_close(printer *out);

/* A line is begun, has its matches printed in order, and is ended. `plain` is what lies between the match or the end
 * and whatever came before; the last holds the newline. Where only matches are printed, a line needs no end. */
void print_line_start(printer *out, uint64_t number, uint64_t offset, bool selected);
void print_match(printer *out, size_t plain_bytes, const char *text, const cleat_match *match);
void print_line_end(printer *out, const char *plain, size_t plain_bytes);

void print_group_separator(printer *out);
void print_file_name(printer *out);
void print_count(printer *out, uint64_t count);
void print_word_count(printer *out, size_t word, uint64_t count);

#endif
