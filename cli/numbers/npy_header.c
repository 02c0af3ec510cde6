/* After the magic, two version bytes and a length comes a Python dictionary:
 *   {'descr': '<i4', 'fortran_order': False, 'shape': (1000,), } */
#include "numbers/npy_header.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "numbers/decimal.h"
#include "numbers/keys.h"

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_BYTES = 6, LENGTH_OFFSET = 8, VERSION_1_TEXT_OFFSET = 10, MAX_NAME_BYTES = 32 };

#define NATIVE_ORDER  (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')
#define FOREIGN_ORDER (NATIVE_ORDER == '<' ? '>' : '<')

typedef struct cursor {
    const char *at, *end;
} cursor;

typedef struct dictionary {
    char descr[MAX_NAME_BYTES];
    bool structured, has_shape;
    size_t dimensions;
    uint64_t length; /* of the last dimension */
} dictionary;

__attribute__((format(printf, 2, 3))) static bool refuse(npy_header *header, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(header->problem, sizeof header->problem, format, arguments);
    va_end(arguments);
    return false;
}

static void skip_spaces(cursor *text) {
    while (text->at < text->end && (*text->at == ' ' || *text->at == '\n' || *text->at == '\t'))
        text->at++;
}

static bool take(cursor *text, const char *word) {
    skip_spaces(text);
    size_t length = strlen(word);
    if ((size_t)(text->end - text->at) < length || memcmp(text->at, word, length) != 0)
        return false;
    text->at += length;
    return true;
}

static bool take_string(cursor *text, char to[static MAX_NAME_BYTES]) {
    if (!take(text, "'") && !take(text, "\""))
        return false;
    const char *close = memchr(text->at, text->at[-1], (size_t)(text->end - text->at));
    if (!close || close - text->at >= MAX_NAME_BYTES)
        return false;
    memcpy(to, text->at, (size_t)(close - text->at));
    to[close - text->at] = '\0';
    text->at = close + 1;
    return true;
}

static bool take_length(cursor *text, uint64_t *length) {
    skip_spaces(text);
    const char *start = text->at;
    for (*length = 0; text->at < text->end && is_digit(*text->at); text->at++)
        if (__builtin_mul_overflow(*length, 10, length) || __builtin_add_overflow(*length, *text->at - '0', length))
            return false;
    bool found = text->at > start;
    take(text, "L"); /* Python 2 wrote it */
    return found;
}

static bool take_shape(cursor *text, dictionary *found) {
    if (found->has_shape || !take(text, "("))
        return false;
    found->has_shape = true;
    while (!take(text, ")")) {
        if (!take_length(text, &found->length))
            return false;
        found->dimensions++;
        if (!take(text, ","))
            return take(text, ")");
    }
    return true;
}

static bool take_entry(cursor *text, dictionary *found) {
    char key[MAX_NAME_BYTES];
    if (!take_string(text, key) || !take(text, ":"))
        return false;
    if (strcmp(key, "descr") == 0) {
        found->structured = take(text, "[");
        return !found->structured && take_string(text, found->descr);
    }
    if (strcmp(key, "shape") == 0)
        return take_shape(text, found);
    /* In one dimension both orders are the same. */
    return strcmp(key, "fortran_order") == 0 && (take(text, "False") || take(text, "True"));
}

static bool take_dictionary(cursor *text, dictionary *found) {
    if (!take(text, "{"))
        return false;
    while (!take(text, "}")) {
        if (!take_entry(text, found))
            return false;
        if (!take(text, ","))
            return take(text, "}");
    }
    return true;
}

/* NumPy's name for a type without its byte order, such as "i4". */
static void type_code(cleat_type type, char code[static 3]) {
    code[0] = cleat_type_name(type)[0];
    code[1] = (char)('0' + cleat_type_size(type));
    code[2] = '\0';
}

static const char *kind_of(const char *code) {
    static const struct {
        char letter;
        const char *words;
    } KINDS[] = {{'O', "Python objects"}, {'b', "booleans"},  {'c', "complex numbers"}, {'f', "floats of another size"},
                 {'M', "dates"},          {'m', "durations"}, {'S', "strings"},         {'U', "strings"}};
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++)
        if (KINDS[i].letter == *code)
            return KINDS[i].words;
    return "no numbers";
}

static bool interpret_descr(const char *descr, npy_header *header) {
    const char *given = descr + (*descr && strchr("<>|=", *descr));
    for (cleat_type type = CLEAT_I8; cleat_type_name(type); type++) {
        char code[3];
        type_code(type, code);
        if (strcmp(given, code) == 0) {
            header->type = type;
            header->swapped = *descr == FOREIGN_ORDER && cleat_type_size(type) > 1;
            return true;
        }
    }
    return refuse(header, "holds %s (dtype '%s'); convert it with astype to integers, float32 or float64",
                  kind_of(given), descr);
}

bool has_npy_magic(const char *file, size_t size) {
    return size >= MAGIC_BYTES && memcmp(file, MAGIC, MAGIC_BYTES) == 0;
}

static size_t text_offset(const char *file) {
    return file[MAGIC_BYTES] == 1 ? VERSION_1_TEXT_OFFSET : NPY_PREAMBLE_BYTES;
}

bool measure_npy_header(const char *file, size_t size, npy_header *header) {
    *header = (npy_header){0};
    if (size > 0 && memcmp(file, MAGIC, size < MAGIC_BYTES ? size : MAGIC_BYTES) != 0)
        return refuse(header, "is not a .npy file, as it lacks NumPy's header; pass --format text or --format raw");
    if (size < NPY_PREAMBLE_BYTES)
        return refuse(header, "is truncated: it ends within its .npy header");
    const unsigned char *bytes = (const unsigned char *)file;
    if (bytes[MAGIC_BYTES] < 1 || bytes[MAGIC_BYTES] > 3)
        return refuse(header, "is .npy version %d.%d, and only versions 1 to 3 can be read", bytes[MAGIC_BYTES],
                      bytes[MAGIC_BYTES + 1]);
    for (size_t i = text_offset(file); i > LENGTH_OFFSET; i--)
        header->bytes = header->bytes << 8 | bytes[i - 1];
    header->bytes += text_offset(file);
    if (header->bytes < NPY_PREAMBLE_BYTES || header->bytes > NPY_MAX_HEADER_BYTES)
        return refuse(header, "has a damaged .npy header, said to be %zu bytes long", header->bytes);
    return true;
}

bool parse_npy_header(const char *file, size_t size, npy_header *header) {
    if (!measure_npy_header(file, size, header))
        return false;
    if (size < header->bytes)
        return refuse(header, "is truncated: it ends within its .npy header");
    dictionary found = {0};
    bool complete = take_dictionary(&(cursor){file + text_offset(file), file + header->bytes}, &found);
    if (found.structured)
        return refuse(header, "holds records (a structured dtype); save the one field to sort, as in array['name']");
    if (!complete || !found.has_shape || !found.descr[0])
        return refuse(header, "has a damaged .npy header; save it again with numpy.save");
    if (!interpret_descr(found.descr, header))
        return false;
    if (found.dimensions != 1)
        return refuse(header, "has %zu dimensions in its shape, and only one can be sorted; save array.ravel() instead",
                      found.dimensions);
    header->count = found.length;
    return true;
}

void format_npy_header(const npy_header *header, char to[static NPY_WRITTEN_HEADER_BYTES]) {
    char code[3];
    type_code(header->type, code);
    int order = header->swapped ? FOREIGN_ORDER : NATIVE_ORDER;
    int length = snprintf(to, NPY_WRITTEN_HEADER_BYTES,
                          "%s\1%c%c%c{'descr': '%c%s', 'fortran_order': False, 'shape': (%" PRIu64 ",), }", MAGIC, 0,
                          NPY_WRITTEN_HEADER_BYTES - VERSION_1_TEXT_OFFSET, 0,
                          cleat_type_size(header->type) == 1 ? '|' : order, code, header->count);
    memset(to + length, ' ', (size_t)(NPY_WRITTEN_HEADER_BYTES - length));
    to[NPY_WRITTEN_HEADER_BYTES - 1] = '\n';
}
