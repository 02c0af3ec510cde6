/* An input as UTF-8, in chunks of whole lines. A line ends with LF, CR LF or CR. */
#ifndef CLEAT_CLI_LINES_H
#define CLEAT_CLI_LINES_H

#include "encoding.h"
#include "input.h"

/* A chunk is followed by this many zero bytes, so that scanners may load whole words. */
enum { LINE_PADDING_BYTES = 8 };

typedef struct line_reader {
    input *source;
    encoding encoding;
    buffer undecoded;
    buffer held; /* what was given back starts at `held_from`, and comes before the rest of the input */
    size_t held_from;
} line_reader;

/* The source must have been peeked at, and not read. */
void lines_open(line_reader *reader, input *source);

/* Replaces the contents of `chunk` with some lines, each with its end; false if none is left. */
bool lines_read(line_reader *reader, buffer *chunk);

/* Makes `text` the next that is read. */
void lines_give_back(line_reader *reader, const char *text, size_t size);

void lines_close(line_reader *reader);

static inline bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

/* The end of the line that `at` is in. */
static inline const char *find_line_end(const char *at) {
    while (!is_line_end(*at))
        at++;
    return at;
}

static inline const char *skip_line_end(const char *at) {
    return at + 1 + (at[0] == '\r' && at[1] == '\n');
}

#endif
