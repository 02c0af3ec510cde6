/* What may surround numbers on a line: padding, quotes, separators; and which lines are titles.
 * Pure functions over text that ends with a line end and LINE_PADDING_BYTES more. `mark` is the decimal mark. */
#ifndef CLEAT_CLI_LAYOUT_H
#define CLEAT_CLI_LAYOUT_H

#include "numbers/decimal.h"

/* Whether a line holds nothing but padding and empty cells. */
bool is_blank_line(const char *line);

/* Whether a digit of another script than ASCII stands at `at`. */
bool is_other_digit(const char *at);

/* Whether a line seems meant as a number, be it one that cannot be read, such as $5 or (12). */
bool starts_like_number(const char *line, char mark);

/* Reads a line that holds one number, and returns its end; NULL for any other line. */
const char *scan_lone_number(const char *line, char mark, decimal *number);

typedef enum line_shape {
    LINE_NOT_NUMBERS,
    LINE_NUMBERS,      /* numbers between separators */
    LINE_UNCLEAR_COMMA /* a comma in it may be a decimal mark, or may group thousands */
} line_shape;

typedef struct line_survey {
    line_shape shape;
    size_t numbers;    /* before the first field that is none */
    const char *stray; /* that field, or NULL */
} line_survey;

line_survey survey_line(const char *line, char mark);

/* Rewrites a line of the shape LINE_NUMBERS, in place, as a line for each number. Returns the new size. */
size_t split_line(char *line, char mark);

#endif
