/* Keys as text. */
#ifndef CLEAT_CLI_PRINT_H
#define CLEAT_CLI_PRINT_H

#include <cleat/types.h>

/* The most that a key's line takes, and how far past the last line printing may scribble. */
enum { MAX_LINE_BYTES = 25, PRINT_SLACK_BYTES = 64 };

/* Prints a line for each word (see keys.h), and returns the end. Floats look as Python's repr makes them. Pure. */
char *print_lines(char *to, const uint64_t *words, size_t count, cleat_type type, char mark);

#endif
