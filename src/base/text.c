#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

static bool make_room(cleat_text *text, size_t more) {
    if (more <= text->capacity - text->length)
        return true;
    size_t capacity = 2 * text->length + more;
    char *longer = cleat_reallocate(text->bytes, capacity);
    if (longer) {
        text->bytes = longer;
        text->capacity = capacity;
    }
    return longer;
}

void cleat_text_add(cleat_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    text->failed = text->failed || length < 0 || !make_room(text, (size_t)length + 1);
    if (text->failed)
        return;
    va_start(arguments, format);
    (void)vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

char *cleat_text_finish(cleat_text *text) {
    cleat_text_add(text, "%s", "");
    if (!text->failed)
        return text->bytes;
    free(text->bytes);
    return NULL;
}
