#include "json.h"

#include <stdint.h>
#include <stdio.h>

/* The bytes in the well-formed UTF-8 character that starts here, or 0. */
static size_t character_bytes(const unsigned char *text, size_t size) {
    static const uint32_t SMALLEST[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (text[0] < 0x80)
        return 1;
    size_t bytes = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    if (text[0] < 0xc0 || text[0] >= 0xf8 || bytes > size)
        return 0;
    uint32_t code = text[0] & (0x7fu >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    return code >= SMALLEST[bytes] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? bytes : 0;
}

void append_json_string(buffer *to, const char *text, size_t size) {
    const unsigned char *at = (const unsigned char *)text;
    buffer_append(to, "\"", 1);
    for (size_t left = size, bytes = 0; left; at += bytes, left -= bytes) {
        bytes = character_bytes(at, left);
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
