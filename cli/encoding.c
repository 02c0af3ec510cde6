#include "encoding.h"

#include <stdint.h>
#include <string.h>

#include <cleat/codec.h>

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    REPLACEMENT = 0xFFFD,
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    SURROGATES_END = 0xE000,
    LAST_CHARACTER = 0x10FFFF
};

static uint32_t unit_at(encoding from, const char *bytes) {
    uint32_t unit = 0;
    for (size_t i = 0; i < from.unit_bytes; i++)
        unit = unit << 8 | (unsigned char)bytes[from.big_endian ? i : from.unit_bytes - 1 - i];
    return unit;
}

static bool is_control(uint32_t unit) {
    return unit < '\t' || (unit > '\r' && unit < ' ' && unit != DOS_END_OF_FILE);
}

static bool spells_ascii_lines(encoding guess, const char *head, size_t size) {
    size_t breaks = 0, foreign = 0;
    for (size_t at = 0; at + guess.unit_bytes <= size; at += guess.unit_bytes) {
        uint32_t unit = unit_at(guess, head + at);
        if (is_control(unit))
            return false;
        breaks += unit == '\n' || unit == '\r';
        foreign += unit > '~';
    }
    return breaks > 0 && foreign * 4 * guess.unit_bytes < size;
}

encoding detect_encoding(const char *head, size_t size) {
    /* UTF-32 comes first, since its little-endian mark starts with UTF-16's. */
    static const encoding WIDE[] = {{4, false, 4}, {4, true, 4}, {2, false, 2}, {2, true, 2}};
    if (size >= 3 && head[0] == '\xEF' && head[1] == '\xBB' && head[2] == '\xBF')
        return (encoding){1, false, 3};
    for (size_t i = 0; i < sizeof WIDE / sizeof *WIDE; i++)
        if (size >= WIDE[i].unit_bytes && unit_at(WIDE[i], head) == BYTE_ORDER_MARK)
            return WIDE[i];
    for (int big_endian = 0; big_endian < 2; big_endian++)
        if (spells_ascii_lines((encoding){2, big_endian, 0}, head, size))
            return (encoding){2, big_endian, 0};
    return (encoding){1, false, 0};
}

bool looks_like_text(const char *head, size_t size) {
    encoding found = detect_encoding(head, size);
    size_t controls = 0, foreign = 0;
    for (size_t at = found.mark_bytes; at + found.unit_bytes <= size; at += found.unit_bytes) {
        uint32_t unit = unit_at(found, head + at);
        controls += is_control(unit);
        foreign += unit > '~';
    }
    return controls == 0 || (controls + foreign) * 4 * found.unit_bytes < size;
}

const char *container_kind(const char *head, size_t size) {
    static const struct {
        const char *magic, *kind;
    } CONTAINERS[] = {
        {"\x1F\x8B\x08", "compressed with gzip"},
        {"\x28\xB5\x2F\xFD", "compressed with zstd"},
        {"\xFD\x37zXZ", "compressed with xz"},
        {"BZh91AY", "compressed with bzip2"},
        {"PK\x03\x04", "a zip archive, such as .npz or .xlsx"},
        {CLEAT_PACKED_MAGIC, "compressed with cleat pack"},
        {CLEAT_PACK_DICTIONARY_MAGIC, "a dictionary that cleat pack saved"},
        {"PAR1", "a Parquet file"},
    };
    for (size_t i = 0; i < sizeof CONTAINERS / sizeof *CONTAINERS; i++) {
        size_t length = strlen(CONTAINERS[i].magic);
        if (size >= length && memcmp(head, CONTAINERS[i].magic, length) == 0)
            return CONTAINERS[i].kind;
    }
    return NULL;
}

static bool is_character(uint32_t code) {
    return code < HIGH_SURROGATES || (code >= SURROGATES_END && code <= LAST_CHARACTER);
}

size_t utf8_character_bytes(const char *text, size_t size) {
    static const uint32_t SMALLEST[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    unsigned char first = (unsigned char)text[0];
    if (first < 0x80)
        return 1;
    size_t bytes = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    if (first < 0xC0 || first >= 0xF8 || bytes > size)
        return 0;
    uint32_t code = first & (0x7FU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    return code >= SMALLEST[bytes] && is_character(code) ? bytes : 0;
}

static char *put_utf8(char *to, uint32_t character) {
    if (character < 0x80) {
        *to++ = (char)character;
        return to;
    }
    int trailing = 1 + (character >= 0x800) + (character >= 0x10000);
    *to++ = (char)(0xFF80U >> trailing | character >> 6 * trailing);
    while (trailing--)
        *to++ = (char)(0x80 | (character >> 6 * trailing & 0x3F));
    return to;
}

size_t convert_to_utf8(encoding from, const char *bytes, size_t size, bool last, char *to, size_t *used) {
    char *out = to;
    size_t at = 0;
    for (; at + from.unit_bytes <= size; at += from.unit_bytes) {
        uint32_t character = unit_at(from, bytes + at);
        if (from.unit_bytes == 2 && character >= HIGH_SURROGATES && character < LOW_SURROGATES) {
            if (at + 4 > size)
                break;
            uint32_t low = unit_at(from, bytes + at + 2);
            if (low >= LOW_SURROGATES && low < SURROGATES_END) {
                character = 0x10000 + ((character - HIGH_SURROGATES) << 10) + (low - LOW_SURROGATES);
                at += 2;
            }
        }
        out = put_utf8(out, is_character(character) ? character : REPLACEMENT);
    }
    if (last && at < size) {
        out = put_utf8(out, REPLACEMENT);
        at = size;
    }
    *used = at;
    return (size_t)(out - to);
}
