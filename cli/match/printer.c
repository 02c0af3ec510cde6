#include "printer.h"

#include <string.h>

#include "json.h"

enum { FLUSH_BYTES = 64 << 10, MAX_DIGITS = 20 };

void printer_open(printer *out, const match_request *request, const cleat_matcher *matcher) {
    *out = (printer){.request = request, .words = cleat_matcher_words(matcher)};
    if (request->color)
        out->colors = load_palette();
    output_open(&out->sink, NULL);
    buffer_room(&out->pending, FLUSH_BYTES);
}

void printer_begin_text(printer *out, const text_source *source) {
    name_rule names = out->request->names;
    out->name = source->name;
    out->name_length = strlen(source->name);
    out->shows_name = names == NAMES_IF_SEVERAL ? source->among_several : names == NAMES_ALWAYS;
}

void printer_flush(printer *out) {
    if (out->pending.size)
        output_write(&out->sink, out->pending.bytes, out->pending.size);
    out->pending.size = 0;
}

void printer_close(printer *out) {
    printer_flush(out);
    buffer_free(&out->pending);
}

static inline void put(printer *out, const char *bytes, size_t size) {
    if (out->pending.size + size > FLUSH_BYTES) {
        printer_flush(out);
        if (size > FLUSH_BYTES) {
            output_write(&out->sink, bytes, size);
            return;
        }
    }
    memcpy(out->pending.bytes + out->pending.size, bytes, size);
    out->pending.size += size;
}

static inline void put_text(printer *out, const char *text) {
    put(out, text, strlen(text));
}

static void put_escape(printer *out, const char *parameters, size_t length) {
    put_text(out, "\033[");
    put(out, parameters, length);
    put_text(out, out->colors.no_erase ? "m" : "m\033[K");
}

static inline void put_colored(printer *out, color shade, const char *bytes, size_t size) {
    if (shade.length)
        put_escape(out, shade.parameters, shade.length);
    put(out, bytes, size);
    if (shade.length)
        put_escape(out, "", 0);
}

static void put_number(printer *out, color shade, uint64_t number) {
    char digits[MAX_DIGITS];
    size_t first = MAX_DIGITS;
    do
        digits[--first] = (char)('0' + number % 10);
    while (number /= 10);
    put_colored(out, shade, digits + first, MAX_DIGITS - first);
}

/* ---- JSON. A `key` comes with the punctuation around it. ---- */

static void put_json_number(printer *out, const char *key, uint64_t number) {
    put_text(out, key);
    put_number(out, (color){0}, number);
}

static void put_json_string(printer *out, const char *key, const char *text, size_t size) {
    put_text(out, key);
    append_json_string(&out->pending, text, size);
}

static void put_json_match(printer *out, const char *text, const cleat_match *match) {
    size_t length = 0;
    const char *word = cleat_string_table_at(out->words, match->word, &length);
    put_json_string(out, "{\"file\":", out->name, out->name_length);
    put_json_number(out, ",\"line\":", out->number);
    put_json_number(out, ",\"start\":", match->start);
    put_json_number(out, ",\"end\":", match->end);
    put_json_number(out, ",\"index\":", match->word);
    put_json_string(out, ",\"word\":", word, length);
    put_json_string(out, ",\"text\":", text, length);
    put_text(out, "}\n");
}

/* ---- Lines ---- */

static void put_name_field(printer *out, char separator) {
    if (!out->shows_name)
        return;
    put_colored(out, out->colors.file_name, out->name, out->name_length);
    put_colored(out, out->colors.separator, &separator, 1);
}

static void put_number_field(printer *out, color shade, uint64_t number) {
    put_number(out, shade, number);
    put_colored(out, out->colors.separator, &out->separator, 1);
}

static void put_fields(printer *out, uint64_t offset) {
    put_name_field(out, out->separator);
    if (out->request->line_numbers)
        put_number_field(out, out->colors.line_number, out->number);
    if (out->request->byte_offsets)
        put_number_field(out, out->colors.byte_offset, offset);
}

void print_line_start(printer *out, uint64_t number, uint64_t offset, bool selected) {
    const palette *colors = &out->colors;
    bool swapped = colors->reversed && out->request->invert;
    out->number = number;
    out->separator = selected ? ':' : '-';
    out->line_color = selected != swapped ? colors->selected_line : colors->context_line;
    out->match_color = selected ? colors->selected_match : colors->context_match;
    if (out->request->report == REPORT_LINES)
        put_fields(out, offset);
}

void print_match(printer *out, size_t plain_bytes, const char *text, const cleat_match *match) {
    if (out->request->json) {
        put_json_match(out, text, match);
    } else if (out->request->report == REPORT_MATCHES) {
        put_fields(out, match->start);
        put_colored(out, out->match_color, text, match->end - match->start);
        put_text(out, "\n");
    } else {
        /* The match's colour adds to the line's, and its end ends both. */
        if (out->line_color.length)
            put_escape(out, out->line_color.parameters, out->line_color.length);
        put(out, text - plain_bytes, plain_bytes);
        put_colored(out, out->match_color, text, match->end - match->start);
    }
}

void print_line_end(printer *out, const char *plain, size_t plain_bytes) {
    size_t colored = 0;
    if (out->line_color.length && plain_bytes > 1)
        colored = plain_bytes - 1 - (plain[plain_bytes - 2] == '\r');
    if (colored)
        put_colored(out, out->line_color, plain, colored);
    put(out, plain + colored, plain_bytes - colored);
}

void print_group_separator(printer *out) {
    put_colored(out, out->colors.separator, "--", 2);
    put_text(out, "\n");
}

/* ---- Summaries ---- */

void print_file_name(printer *out) {
    if (out->request->json) {
        put_json_string(out, "{\"file\":", out->name, out->name_length);
        put_text(out, "}");
    } else {
        put_colored(out, out->colors.file_name, out->name, out->name_length);
    }
    put_text(out, "\n");
}

void print_count(printer *out, uint64_t count) {
    if (out->request->json) {
        put_json_string(out, "{\"file\":", out->name, out->name_length);
        put_json_number(out, ",\"count\":", count);
        put_text(out, "}");
    } else {
        put_name_field(out, ':');
        put_number(out, (color){0}, count);
    }
    put_text(out, "\n");
}

void print_word_count(printer *out, size_t word, uint64_t count) {
    size_t length = 0;
    const char *text = cleat_string_table_at(out->words, word, &length);
    if (out->request->json) {
        put_json_number(out, "{\"index\":", word);
        put_json_string(out, ",\"word\":", text, length);
        put_json_number(out, ",\"count\":", count);
        put_text(out, "}");
    } else {
        put_number(out, (color){0}, count);
        put_text(out, "\t");
        put(out, text, length);
    }
    put_text(out, "\n");
}
