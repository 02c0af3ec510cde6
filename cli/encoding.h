/* Text as editors and shells save it: UTF-8, UTF-16 or UTF-32, with or without a byte order mark. Pure functions. */
#ifndef CLEAT_CLI_ENCODING_H
#define CLEAT_CLI_ENCODING_H

#include <stdbool.h>
#include <stddef.h>

/* UTF-8 takes at most this many bytes for each byte of another encoding, damaged or not. */
enum { UTF8_GROWTH = 3 };

enum { DOS_END_OF_FILE = 0x1A };

typedef struct encoding {
    size_t unit_bytes; /* 1 for UTF-8 and other supersets of ASCII, which pass unchanged */
    bool big_endian;
    size_t mark_bytes;
} encoding;

/* Tells from a file's first bytes. Without a mark, UTF-16 is recognised if they spell lines of ASCII. */
encoding detect_encoding(const char *head, size_t size);

/* False if a file's first bytes hold more control characters than stray ones in a text would explain. */
bool looks_like_text(const char *head, size_t size);

/* What a file is, such as "compressed with gzip", if it starts as a well-known container does; or NULL. */
const char *container_kind(const char *head, size_t size);

/* The bytes of the well-formed UTF-8 character that starts a text of at least one byte, or 0. */
size_t utf8_character_bytes(const char *text, size_t size);

/* Converts UTF-16 or UTF-32, and returns the bytes written. Damage becomes U+FFFD. Unless `last` is set, a character
 * that is cut off stays out of `*used`. */
size_t convert_to_utf8(encoding from, const char *bytes, size_t size, bool last, char *to, size_t *used);

#endif
