/* Making a compiler's log readable. Every driver writes FILE:LINE:COLUMN somewhere in a message, but each has its own
 * name for the source, some do not follow #line, and some do not show the line. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <cleat/program.h>

#include "base/error.h"
#include "base/text.h"
#include "runtime/programs/source.h"

/* Generated sources have very long lines. */
enum { MAX_QUOTED_BYTES = 240 };

typedef struct span {
    const char *start;
    size_t length;
} span;

/* A line of the source, and what #line directives call it. */
typedef struct source_line {
    span text, file;
    unsigned long number, physical;
} source_line;

/* FILE:LINE:COLUMN in a line of the log. */
typedef struct location {
    span file;
    unsigned long number, column;
    const char *after_number;
} location;

static span line_at(const char *start) {
    return (span){start, strcspn(start, "\r\n")};
}

/* The start of the next line, or NULL. */
static const char *next_line(const char *text) {
    const char *ending = strchr(text, '\n');
    return ending ? ending + 1 : NULL;
}

static bool is_same(span a, span b) {
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static source_line first_line(const char *source) {
    return (source_line){line_at(source), {"", 0}, 1, 1};
}

static void follow_directive(source_line *line) {
    const char *text = line->text.start + strspn(line->text.start, " \t");
    if (*text != '#')
        return;
    text += 1 + strspn(text + 1, " \t");
    if (strncmp(text, "line ", strlen("line ")) != 0)
        return;
    char *rest;
    line->number = strtoul(text + strlen("line "), &rest, 10);
    rest += strspn(rest, " \t");
    if (*rest == '"')
        line->file = (span){rest + 1, strcspn(rest + 1, "\"\n")};
}

static bool advance(source_line *line) {
    const char *next = next_line(line->text.start);
    if (!next)
        return false;
    line->number++;
    line->physical++;
    follow_directive(line);
    line->text = line_at(next);
    return true;
}

static bool parse_location(span message, location *found) {
    const char *end = message.start + message.length;
    for (const char *colon = message.start; (colon = memchr(colon, ':', (size_t)(end - colon))); colon++) {
        char *rest;
        if (!isdigit((unsigned char)colon[1]))
            continue;
        found->number = strtoul(colon + 1, &rest, 10);
        if (*rest != ':' || !isdigit((unsigned char)rest[1]))
            continue;
        found->column = strtoul(rest + 1, NULL, 10);
        found->after_number = rest;
        /* A name may hold blanks, so it runs back to the severity, or to the start. */
        const char *name = colon;
        while (name > message.start && !(name - message.start >= 2 && name[-1] == ' ' && name[-2] == ':'))
            name--;
        found->file = (span){name, (size_t)(colon - name)};
        return true;
    }
    return false;
}

static bool find_named_line(const char *source, span file, unsigned long number, source_line *line) {
    *line = first_line(source);
    while (line->number != number || !is_same(line->file, file))
        if (!advance(line))
            return false;
    return true;
}

/* For the driver's own name for the source. If no line fits, the driver has ignored #line. */
static bool find_unnamed_line(const char *source, unsigned long number, source_line *line) {
    if (find_named_line(source, (span){"", 0}, number, line))
        return true;
    *line = first_line(source);
    while (line->physical != number)
        if (!advance(line))
            return false;
    return true;
}

static bool names_other_file(const char *source, const char *file) {
    const char *slash = strrchr(file, '/'), *suffix = strrchr(file, '.');
    return suffix && (strcmp(suffix, ".h") == 0 || strstr(source, slash ? slash + 1 : file));
}

static void quote(cleat_text *out, span text, unsigned long number, unsigned long column, const char *next_in_log) {
    if (next_in_log && is_same(line_at(next_in_log), text))
        return;
    size_t before = column > 0 && column - 1 <= text.length ? column - 1 : 0;
    size_t skipped = before > MAX_QUOTED_BYTES ? before - MAX_QUOTED_BYTES / 2 : 0;
    size_t shown = text.length - skipped < MAX_QUOTED_BYTES ? text.length - skipped : MAX_QUOTED_BYTES;
    cleat_text_add(out, "%5lu | %.*s\n      | ", number, (int)shown, text.start + skipped);
    for (size_t i = skipped; i < before; i++)
        if ((text.start[i] & 0xc0) != 0x80) /* one blank for a character of UTF-8 */
            cleat_text_add(out, "%c", text.start[i] == '\t' ? '\t' : ' ');
    cleat_text_add(out, "^\n");
}

static void quote_file(cleat_text *out, const char *path, const location *place, const char *next_in_log) {
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return;
    char *text = NULL;
    size_t capacity = 0;
    for (unsigned long number = 1; number <= place->number && getline(&text, &capacity, file) >= 0; number++)
        if (number == place->number)
            quote(out, line_at(text), number, place->column, next_in_log);
    free(text);
    (void)fclose(file);
}

static void explain_message(cleat_text *out, const char *source, span message) {
    location place;
    source_line line;
    bool has_place = parse_location(message, &place);
    char *path = has_place ? strndup(place.file.start, place.file.length) : NULL;
    out->failed |= has_place && !path;
    bool is_ours = path && (find_named_line(source, place.file, place.number, &line) ||
                            (!names_other_file(source, path) && find_unnamed_line(source, place.number, &line)));
    if (is_ours) {
        span name = line.file.length ? line.file : line_at(CLEAT_SOURCE_NAME);
        cleat_text_add(out, "%.*s%.*s:%lu%.*s\n", (int)(place.file.start - message.start), message.start,
                       (int)name.length, name.start, line.number,
                       (int)(message.start + message.length - place.after_number), place.after_number);
        quote(out, line.text, line.number, place.column, next_line(message.start));
    } else {
        cleat_text_add(out, "%.*s\n", (int)message.length, message.start);
        if (path)
            quote_file(out, path, &place, next_line(message.start));
    }
    free(path);
}

cleat_status cleat_program_explain(const char *source, const char *log, char **explained) {
    if (!source || !log || !explained)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the source, the log or the place for the result is NULL");
    cleat_text out = {0};
    for (const char *message = log; message && *message; message = next_line(message))
        explain_message(&out, source, line_at(message));
    if (!(*explained = cleat_text_finish(&out)))
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for a compiler's log");
    size_t bytes = out.length;
    while (bytes && (*explained)[bytes - 1] == '\n')
        (*explained)[--bytes] = '\0';
    return CLEAT_OK;
}
