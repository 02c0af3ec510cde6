/* Cleat's header goes in front of a source that includes it, and the directive is blanked where it stands. Pasting the
 * header there instead would move the lines after a directive inside `#if 0`, and break a comment around one. */
#include "runtime/programs/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cleat/program.h>

#include "base/clock.h"
#include "base/memory.h"

extern const char cleat_strings_header[];

const char *cleat_program_header(const char *name) {
    return name && strcmp(name, CLEAT_STRINGS_HEADER) == 0 ? cleat_strings_header : NULL;
}

/* Past `word`, in which lines may be joined; NULL if the text is NULL or starts otherwise. */
static const char *after(const char *text, const char *word) {
    for (; text && *word; word++) {
        while (text[0] == '\\' && (text[1] == '\n' || (text[1] == '\r' && text[2] == '\n')))
            text = strchr(text, '\n') + 1;
        text = *text == *word ? text + 1 : NULL;
    }
    return text;
}

/* Past blanks, comments and joined lines. */
static const char *skip_space(const char *text) {
    while (text) {
        text += strspn(text, " \t\f\v\r\n\\");
        const char *end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
        if (!end)
            break;
        text = end + 2;
    }
    return text;
}

bool cleat_source_reads_files(const char *source, const char *options) {
    static const char *const HASHES[] = {"#", "%:", "?\?="};
    for (size_t i = 0; i < sizeof HASHES / sizeof *HASHES; i++)
        for (const char *at = source; (at = strstr(at, HASHES[i]));) {
            at = skip_space(at + strlen(HASHES[i]));
            if (after(at, "include") || after(at, "import") || after(at, "embed"))
                return true;
        }
    return strstr(source, "__has_include") || strstr(options, "-include") || strstr(options, "-imacros");
}

/* The length of the directive that includes Cleat's header, if the line starts with one. */
static size_t directive_length(const char *line) {
    const char *name = skip_space(after(skip_space(after(line + strspn(line, " \t"), "#")), "include"));
    const char *end = after(name, "<" CLEAT_STRINGS_HEADER ">");
    end = end ? end : after(name, "\"" CLEAT_STRINGS_HEADER "\"");
    return end ? (size_t)(end - line) : 0;
}

static bool blank_directives(char *source) {
    bool has_any = false;
    for (char *line = source; *line; line += strspn(line, "\r\n")) {
        size_t length = directive_length(line);
        for (size_t i = 0; i < length; i++)
            line[i] = line[i] == '\n' ? '\n' : ' ';
        has_any |= length > 0;
        line += strcspn(line, "\r\n");
    }
    return has_any;
}

char *cleat_source_expand(const char *source) {
    const char *past_mark = after(source, "\xef\xbb\xbf");
    char *own = cleat_copy_string(past_mark ? past_mark : source);
    if (!own)
        return NULL;
    bool has_header = blank_directives(own);

    /* A driver has a cache of its own, whose key may leave out included files. A changing comment gets past it. */
    char stamp[48] = "";
    if (cleat_source_reads_files(own, ""))
        (void)snprintf(stamp, sizeof stamp, "\n\n// %llu\n", (unsigned long long)cleat_now_ns());

    char *whole;
    int length = asprintf(&whole, "%s%s%s%s", has_header ? cleat_strings_header : "",
                          has_header ? "#line 1 \"" CLEAT_SOURCE_NAME "\"\n" : "", own, stamp);
    free(own);
    return length < 0 ? NULL : whole;
}
