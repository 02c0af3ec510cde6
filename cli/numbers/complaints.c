#include "numbers/complaints.h"

#include <inttypes.h>
#include <stdio.h>

#include "lines.h"
#include "numbers/keys.h"
#include "numbers/layout.h"

enum { MAX_QUOTED_BYTES = 48 };

/* The length of the printable UTF-8 character at `at`, or 0. */
static size_t printable_length(const char *at) {
    unsigned char first = (unsigned char)*at;
    if (first < 0x80)
        return (first >= ' ' && first <= '~') || first == '\t';
    bool is_control = first == 0xC2 && (unsigned char)at[1] < 0xA0;
    return is_control ? 0 : utf8_character_bytes(at, LINE_PADDING_BYTES);
}

excerpt quote_line(const char *line) {
    excerpt quoted = {""};
    size_t size = 0;
    line += strspn(line, " \t");
    while (!is_line_end(*line) && size < MAX_QUOTED_BYTES) {
        size_t length = printable_length(line);
        memcpy(quoted.text + size, line, length);
        size += length ? length : (size_t)snprintf(quoted.text + size, 5, "\\x%02X", (unsigned char)*line);
        line += length ? length : 1;
    }
    if (!is_line_end(*line))
        memcpy(quoted.text + size, "...", 4);
    return quoted;
}

static void describe_layout(char *to, size_t room, const char *line, char mark) {
    line_survey survey = survey_line(line, mark);
    decimal number;
    if (survey.shape == LINE_UNCLEAR_COMMA && mark != ',')
        snprintf(to, room,
                 "has a comma; for decimal commas pass --decimal-comma, else remove thousands separators, cut out one "
                 "of the columns, or put a space after each comma of a list");
    else if (survey.shape == LINE_UNCLEAR_COMMA)
        snprintf(to, room, "has more than one comma; remove thousands separators, or cut out one of the columns");
    else if (survey.shape == LINE_NUMBERS && survey.numbers > 1)
        snprintf(to, room,
                 "has %zu columns, but only a file of one line may have several numbers on it; pick one column with "
                 "cut or awk, or remove thousands separators",
                 survey.numbers);
    else if (mark == ',' && scan_lone_number(line, '.', &number))
        snprintf(to, room, "has a point, but --decimal-comma was given; drop that, or remove thousands separators");
    else if (survey.stray && survey.numbers > 0 && !is_line_end(*survey.stray))
        snprintf(to, room, "is not a number, from \"%s\" on; correct it, or if it has columns pick one with cut or awk",
                 quote_line(survey.stray).text);
    else if (survey.stray && is_other_digit(survey.stray))
        snprintf(to, room, "is not a number in ASCII digits; write it with 0 to 9");
    else
        snprintf(to, room, "is not a number; write it as in -12, 3.5 or 1e6, with no unit, or remove the line");
}

static void describe_range(char *to, size_t room, cleat_type type) {
    if (is_float_type(type))
        snprintf(to, room, "is out of range for %s, where it would become zero or infinite; %s", cleat_type_name(type),
                 type == CLEAT_F32 ? "pass --type f64" : "correct or remove the line");
    else
        snprintf(to, room, "is out of range for %s (%s%" PRIu64 " to %" PRIu64 "); pass another --type, or none",
                 cleat_type_name(type), is_signed_type(type) ? "-" : "", integer_limit(type, true),
                 integer_limit(type, false));
}

complaint describe_problem(scan_problem problem, const char *line, size_t line_number, const text_rules *rules) {
    complaint made = {.line_number = line_number};
    size_t used = (size_t)snprintf(made.text, sizeof made.text, "\"%s\" ", quote_line(line).text);
    char *to = made.text + used;
    size_t room = sizeof made.text - used;
    if (problem == SCAN_NOT_WHOLE)
        snprintf(to, room, "is not a whole number, as %s needs; pass --type f64, or no --type",
                 cleat_type_name(rules->type));
    else if (problem == SCAN_OUT_OF_RANGE)
        describe_range(to, room, rules->infer_type ? CLEAT_F64 : rules->type);
    else if (problem == SCAN_TOO_PRECISE)
        snprintf(to, room,
                 "would be rounded as f64, and no integer type holds all of the numbers; pass --type f64 to accept "
                 "that");
    else
        describe_layout(to, room, line, rules->mark);
    return made;
}
