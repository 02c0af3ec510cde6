/* A string that grows. Start one as {0}. */
#ifndef CLEAT_BASE_TEXT_H
#define CLEAT_BASE_TEXT_H

#include <stddef.h>

#include "base/error.h"

typedef struct cleat_text {
    char *bytes;
    size_t length, capacity;
    bool failed;
} cleat_text;

void cleat_text_add(cleat_text *text, const char *format, ...) CLEAT_PRINTF(2);

/* The string, which the caller frees; NULL if memory ran out at any time. */
char *cleat_text_finish(cleat_text *text);

#endif
