#ifndef CLEAT_CLI_JSON_H
#define CLEAT_CLI_JSON_H

#include "buffer.h"

/* Appends any bytes as a JSON string, with its quotes. Each byte that is not well-formed UTF-8 becomes U+FFFD. */
void append_json_string(buffer *to, const char *text, size_t size);

#endif
