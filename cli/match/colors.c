#include "colors.h"

#include <stdlib.h>
#include <string.h>

#define PARAMETER_BYTES "0123456789;"

static bool is_named(const char *entry, const char *name) {
    return strcspn(entry, "=:") == strlen(name) && memcmp(entry, name, strlen(name)) == 0;
}

static void set_color(palette *colors, const char *entry, color value) {
    const struct {
        const char *name;
        color *slot;
    } slots[] = {{"mt", &colors->selected_match}, {"mt", &colors->context_match}, {"ms", &colors->selected_match},
                 {"mc", &colors->context_match},  {"sl", &colors->selected_line}, {"cx", &colors->context_line},
                 {"fn", &colors->file_name},      {"ln", &colors->line_number},   {"bn", &colors->byte_offset},
                 {"se", &colors->separator}};
    for (size_t i = 0; i < sizeof slots / sizeof *slots; i++)
        if (is_named(entry, slots[i].name))
            *slots[i].slot = value;
}

/* Takes entries such as "ms=01;31:ne", up to the first that is malformed. */
static void apply_entries(palette *colors, const char *entry) {
    while (entry) {
        const char *end = entry + strcspn(entry, "=:");
        if (*end == '=') {
            color value = {end + 1, strspn(end + 1, PARAMETER_BYTES)};
            end = value.parameters + value.length;
            if (*entry == '=' || (*end && *end != ':'))
                return;
            set_color(colors, entry, value);
        }
        colors->reversed |= is_named(entry, "rv");
        colors->no_erase |= is_named(entry, "ne");
        entry = *end ? end + 1 : NULL;
    }
}

palette load_palette(void) {
    palette colors = {0};
    apply_entries(&colors, "mt=01;31:fn=35:ln=32:bn=32:se=36");
    const char *older = getenv("GREP_COLOR");
    if (older && *older && !older[strspn(older, PARAMETER_BYTES)])
        set_color(&colors, "mt", (color){older, strlen(older)});
    apply_entries(&colors, getenv("GREP_COLORS"));
    return colors;
}
