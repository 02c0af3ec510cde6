#include "json.h"

#include <stdio.h>

#include "encoding.h"

void append_json_string(buffer *to, const char *text, size_t size) {
    const unsigned char *at = (const unsigned char *)text;
    buffer_append(to, "\"", 1);
    for (size_t left = size, bytes = 0; left; at += bytes, left -= bytes) {
        bytes = utf8_character_bytes((const char *)at, left);
        if (bytes == 0 || *at < ' ') {
            char escape[sizeof "\\ufffd"];
            buffer_append(to, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", bytes ? *at : 0xfffd));
            bytes = 1;
        } else {
            buffer_append(to, "\\", *at == '"' || *at == '\\');
            buffer_append(to, at, bytes);
        }
    }
    buffer_append(to, "\"", 1);
}
