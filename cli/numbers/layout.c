#include "numbers/layout.h"

#include "lines.h"

/* No-break, thin, zero-width and ideographic spaces, direction marks, and the byte order mark of a file joined on. */
static const char *const WIDE_PADDING[] = {"\u00A0", "\u2007", "\u2009", "\u200B", "\u200E",
                                           "\u200F", "\u202F", "\u3000", "\uFEFF", NULL};

/* Signs, dashes, marks, brackets and currencies; the last few as Windows-1252 has them. */
static const char *const NUMBER_PREFIXES[] = {"+",      "-",      ".",      "(",      "[",      "{",      "$",
                                              "<",      ">",      "~",      "=",      "\u2212", "\u2013", "\u2014",
                                              "\uFF0D", "\u20AC", "\u00A3", "\u00A5", "\u20B9", "\u201C", "\u2018",
                                              "\x80",   "\x96",   "\xA0",   "\xA3",   NULL};

/* The zeros of Arabic, Persian, Devanagari and full-width digits. */
static const char *const OTHER_ZEROS[] = {"\u0660", "\u06F0", "\u0966", "\uFF10", NULL};

enum { MAX_NUMBER_PREFIXES = 2 };

static size_t match_any(const char *at, const char *const *choices) {
    for (; *choices; choices++)
        if (*at == **choices && strncmp(at, *choices, strlen(*choices)) == 0)
            return strlen(*choices);
    return 0;
}

static bool is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\f' || byte == '\v' || byte == DOS_END_OF_FILE;
}

static bool is_separator(char byte) {
    return byte == ',' || byte == ';' || byte == '|';
}

static bool is_quote(char byte) {
    return byte == '"' || byte == '\'';
}

static const char *skip_padding(const char *at) {
    for (;;) {
        size_t length = (unsigned char)*at < 0x80 ? is_space(*at) : match_any(at, WIDE_PADDING);
        if (!length)
            return at;
        at += length;
    }
}

/* Stops at a comma that may be the decimal mark of a number such as ,5. */
static const char *skip_empty_cells(const char *at) {
    for (at = skip_padding(at);; at = skip_padding(at + 1)) {
        if (is_quote(at[0]) && at[1] == at[0])
            at++;
        else if (!is_separator(*at) || (*at == ',' && is_digit(at[1])))
            return at;
    }
}

bool is_blank_line(const char *line) {
    return is_line_end(*skip_empty_cells(line));
}

/* A number, perhaps in quotes. */
static const char *scan_field(const char *at, char mark, decimal *number) {
    char quote = *at;
    if (!is_quote(quote))
        return scan_decimal(at, mark, number);
    at = scan_decimal(skip_padding(at + 1), mark, number);
    if (!at)
        return NULL;
    at = skip_padding(at);
    return *at == quote ? at + 1 : NULL;
}

bool is_other_digit(const char *at) {
    for (const char *const *zero = OTHER_ZEROS; *zero; zero++) {
        size_t last = strlen(*zero) - 1;
        if (strncmp(at, *zero, last) == 0 && (unsigned char)(at[last] - (*zero)[last]) <= 9)
            return true;
    }
    return false;
}

bool starts_like_number(const char *line, char mark) {
    const char *at = line;
    for (int prefixes = 0; prefixes <= MAX_NUMBER_PREFIXES; prefixes++) {
        for (at = skip_padding(at); is_quote(*at) || is_separator(*at);)
            at = skip_padding(at + 1);
        decimal number;
        const char *end = scan_decimal(at, mark, &number);
        /* "Information" and "Nancy" are words. */
        if (end && (number.form == DECIMAL_INTEGER || number.form == DECIMAL_REAL || (unsigned char)*end < 'A' ||
                    *end == ']' || *end == '|' || skip_padding(end) != end))
            return true;
        if (is_other_digit(at))
            return true;
        at += match_any(at, NUMBER_PREFIXES);
    }
    return false;
}

const char *scan_lone_number(const char *line, char mark, decimal *number) {
    const char *at = scan_field(skip_empty_cells(line), mark, number);
    if (!at)
        return NULL;
    at = skip_empty_cells(at);
    return is_line_end(*at) ? at : NULL;
}

/* A walk over the fields of a line, which may stand in square brackets. */
typedef struct field_walk {
    const char *next;
    bool bracketed;
    const char *field, *field_end;
} field_walk;

static field_walk start_walk(const char *line) {
    const char *at = skip_empty_cells(line);
    return *at == '[' ? (field_walk){.next = skip_padding(at + 1), .bracketed = true} : (field_walk){.next = at};
}

static bool walk_is_complete(const field_walk *walk) {
    return walk->bracketed ? *walk->next == ']' && is_blank_line(walk->next + 1) : is_line_end(*walk->next);
}

/* Stays where it is unless a number stands there. Wide spaces alone separate nothing, as they group thousands. */
static bool step(field_walk *walk, char mark) {
    decimal number;
    const char *end = scan_field(walk->next, mark, &number);
    if (!end)
        return false;
    const char *after = skip_padding(end);
    if (!is_space(*end) && !is_separator(*after) && !is_line_end(*after) && *after != ']')
        return false;
    walk->field = walk->next;
    walk->field_end = end;
    walk->next = skip_empty_cells(end + (*end == ','));
    return true;
}

/* Whether the line is one number with commas in it: 2,5 or 1.234,5e3; or 1,200 or 12,34,567.8. */
static bool reads_as_one_number(const char *at) {
    size_t commas = 0, run = 0;
    bool grouped = true, dot_after_comma = false;
    at = skip_padding(at);
    for (at += *at == '-' || *at == '+'; is_digit(*at) || *at == '.' || (*at == ',' && is_digit(at[1])); at++) {
        if (*at == ',') {
            grouped = grouped && !dot_after_comma && run <= 3 && (commas == 0 || run >= 2);
            commas++;
            run = 0;
        } else if (*at == '.') {
            dot_after_comma = commas > 0;
            grouped = grouped && dot_after_comma;
        } else {
            run += !dot_after_comma;
        }
    }
    if (*at == ',' && !is_blank_line(at))
        return false;
    return (commas == 1 && !dot_after_comma) || (commas > 0 && grouped && run == 3);
}

/* Whether the field at `at`, which is no number, is spoilt by a comma, as "1,5" in quotes is. */
static bool has_comma_before_digit(const char *at) {
    at += is_quote(*at);
    at += strspn(at, "+-.0123456789");
    return *at == ',' && is_digit(at[1]);
}

line_survey survey_line(const char *line, char mark) {
    line_survey survey = {.shape = LINE_NUMBERS};
    bool tight_commas = false, other_separators = false;
    field_walk walk = start_walk(line);
    for (; step(&walk, mark); survey.numbers++) {
        bool bare_comma = *walk.field_end == ',' && walk.next == walk.field_end + 1;
        tight_commas |= bare_comma && is_digit(walk.field_end[-1]) && is_digit(*walk.next);
        other_separators |= !bare_comma && !walk_is_complete(&walk);
    }
    if (!walk_is_complete(&walk)) {
        survey.stray = walk.next;
        survey.shape = mark != ',' && has_comma_before_digit(walk.next) ? LINE_UNCLEAR_COMMA : LINE_NOT_NUMBERS;
    }
    if (tight_commas && (mark == ',' || other_separators || reads_as_one_number(line)))
        survey.shape = LINE_UNCLEAR_COMMA;
    return survey;
}

size_t split_line(char *line, char mark) {
    char *to = line;
    for (field_walk walk = start_walk(line); step(&walk, mark);) {
        size_t length = (size_t)(walk.field_end - walk.field);
        memmove(to, walk.field, length);
        to += length;
        *to++ = '\n';
    }
    return (size_t)(to - line);
}
