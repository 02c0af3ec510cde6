#include "numbers/format.h"

#include <string.h>
#include <strings.h>

#include "encoding.h"
#include "messages.h"
#include "numbers/keys.h"
#include "numbers/npy_header.h"

typedef struct format_name {
    const char *name;
    file_format format;
} format_name;

static file_format look_up(const format_name *names, const char *name) {
    while (names->name && strcasecmp(names->name, name) != 0)
        names++;
    return names->format;
}

file_format format_by_name(const char *name) {
    static const format_name NAMES[] = {{"text", FORMAT_TEXT}, {"raw", FORMAT_RAW}, {"npy", FORMAT_NPY}, {0}};
    return look_up(NAMES, name);
}

static const char *extension_of(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : "";
}

bool type_by_extension(const char *path, cleat_type *type) {
    return find_type(extension_of(path), type);
}

file_format format_by_extension(const char *path) {
    static const format_name EXTENSIONS[] = {{"txt", FORMAT_TEXT},
                                             {"csv", FORMAT_TEXT},
                                             {"tsv", FORMAT_TEXT},
                                             {"raw", FORMAT_RAW},
                                             {"bin", FORMAT_RAW},
                                             {"npy", FORMAT_NPY},
                                             {0}};
    cleat_type type = CLEAT_I8;
    return type_by_extension(path, &type) ? FORMAT_RAW : look_up(EXTENSIONS, extension_of(path));
}

/* Such files would pass for raw keys. */
static void refuse_containers(const input *source) {
    const char *kind = container_kind(source->head, source->head_size);
    if (kind)
        fail("%s is %s; extract the numbers first, or pass --format raw if it does hold raw keys", source->name, kind);
}

/* True also where damage follows, such as the zeros that a crash leaves, so that it is reported as bad text. */
static bool starts_with_lines_of_numbers(const input *source) {
    enum { CONVINCING_BYTES = 8 };
    size_t size = 0;
    while (size < source->head_size && source->head[size] && strchr("0123456789+-.,eE \t\r\n", source->head[size]))
        size++;
    return (size == source->head_size || size >= CONVINCING_BYTES) && memchr(source->head, '\n', size);
}

file_format detect_format(const input *source) {
    if (has_npy_magic(source->head, source->head_size))
        return FORMAT_NPY;
    refuse_containers(source);
    file_format named = format_by_extension(source->name);
    bool has_numbers = starts_with_lines_of_numbers(source);
    if (named == FORMAT_RAW && has_numbers)
        fail("%s is named as raw keys but reads as text; pass --format text or --format raw", source->name);
    bool is_text = has_numbers || looks_like_text(source->head, source->head_size);
    if (named == FORMAT_TEXT && !is_text)
        fail("%s is named as text but holds binary data; pass --format raw and --type, or --format text", source->name);
    if (named != FORMAT_UNKNOWN)
        return named;
    return is_text ? FORMAT_TEXT : FORMAT_RAW;
}
