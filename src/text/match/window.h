#ifndef CLEAT_TEXT_MATCH_WINDOW_H
#define CLEAT_TEXT_MATCH_WINDOW_H

#include <stddef.h>
#include <stdint.h>

/* A part of a text in host memory, in which matches are sought that start from `from` up to `to`. Its two ends count
 * as the text's, so it includes whatever bytes those matches or their borders could touch. */
typedef struct cleat_window {
    const uint8_t *text;
    size_t from, to, bytes;
    uint64_t origin; /* the position of text[0] */
} cleat_window;

#endif
