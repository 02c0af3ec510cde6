/* The colours of --color: grep's, as GREP_COLORS changes them. */
#ifndef CLEAT_CLI_MATCH_COLORS_H
#define CLEAT_CLI_MATCH_COLORS_H

#include <stdbool.h>
#include <stddef.h>

/* The parameters of a terminal's "select graphic rendition", such as 01;31. None leaves text plain. */
typedef struct color {
    const char *parameters;
    size_t length;
} color;

/* All zeros colours nothing. */
typedef struct palette {
    color selected_match, context_match, selected_line, context_line;
    color file_name, line_number, byte_offset, separator;
    bool reversed; /* -v swaps the two colours of lines */
    bool no_erase; /* a change of colour does not clear the rest of the terminal's row */
} palette;

palette load_palette(void);

#endif
