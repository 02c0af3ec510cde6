/* Number text, against the C library. The first byte picks --type and --decimal-comma. */
#include <ctype.h>
#include <math.h>

#include "command.h"
#include "numbers/print.h"
#include "numbers/text.h"

static text_rules rules;

/* Rewrites marks and minus signs as strtod wants them. */
static void respell(char *text, size_t bytes) {
    char *to = text;
    for (const char *at = text; at < text + bytes; at++) {
        bool is_minus = strncmp(at, "\u2212", 3) == 0;
        *to++ = (char)(is_minus ? '-' : *at == rules.mark ? '.' : *at);
        at += is_minus ? 2 : 0;
    }
    *to = '\0';
}

/* The next number of any kind, wherever it stands; NULL if there is none. */
static const char *find_number(const char *at) {
    for (char *end; *at; at++)
        if (strchr("+-.0123456789iInN", *at) && ((void)strtod(at, &end), end > at))
            return at;
    return NULL;
}

/* Returns the number's end. */
static const char *assert_spells(const char *text, uint64_t word, cleat_type type) {
    char *end;
    if (!is_float_type(type)) {
        assert_true(strtold(text, &end) == (is_signed_type(type) ? (long double)(int64_t)word : (long double)word));
        return end;
    }
    union {
        uint64_t word;
        double value;
    } wide = {word};
    union {
        uint32_t word;
        float value;
    } narrow = {(uint32_t)word};
    double actual = type == CLEAT_F32 ? narrow.value : wide.value;
    double expected = type == CLEAT_F32 ? strtof(text, &end) : strtod(text, &end);
    assert_true(isnan(expected) ? isnan(actual) : actual == expected && !signbit(actual) == !signbit(expected));
    return end;
}

static const char *after_lines(const char *text, const char *end, size_t lines) {
    for (; lines && text < end; text++)
        lines -= *text == '\n' || (*text == '\r' && text[1] != '\n');
    return text;
}

/* Every number after the title is a key, and every key prints as text that reads back to it. */
static void assert_keys_of(blob text, size_t title_lines, const sorter *read) {
    const key_array *keys = &read->batch.keys;
    const char *end = (char *)text.at + text.bytes, *at = after_lines((char *)text.at, end, title_lines);
    respell((char *)at, (size_t)(end - at));
    for (size_t i = 0; i < key_count(keys); i++) {
        uint64_t word;
        load_keys(keys, i, 1, &word);
        const buffer *signs = &read->negative_zeros;
        if (keys->type == CLEAT_F64 && i / 8 < signs->size && signs->bytes[i / 8] >> i % 8 & 1)
            word = UINT64_C(1) << 63;
        assert_non_null(at = find_number(at));
        at = assert_spells(at, word, keys->type);

        char line[MAX_LINE_BYTES + PRINT_SLACK_BYTES];
        char *line_end = print_lines(line, &word, 1, keys->type, '.');
        assert_in_range(line_end - line, 2, MAX_LINE_BYTES);
        assert_ptr_equal(assert_spells(line, word, keys->type), line_end - 1);
    }
    assert_null(find_number(at));
}

/* Under --decimal-comma, the last comma of 1,,5 or "1",5 or inf,5 may be a separator or a mark. */
static bool has_two_readings(blob text) {
    for (size_t i = 1; rules.mark == ',' && i < text.bytes; i++)
        if (text.at[i] == ',' && isdigit(text.at[i + 1]) && strchr(",\"'fFnNyY", text.at[i - 1]))
            return true;
    return false;
}

static void read_numbers(blob file) {
    input source;
    sorter keys = {.plan.memory_bytes = 1 << 30};
    input_open(&source, NULL);
    input_peek(&source);
    text_title title = read_text(&source, &rules, 1, &keys);
    blob text = decoded(file);
    if (text.at && !has_two_readings(text))
        assert_keys_of(text, title.last_line, &keys);
    free(text.at);
}

/* Lines of one ordinary number each, which nothing excuses refusing as f64. */
static bool is_plain(blob file) {
    append(&file, "", 1);
    char *at = (char *)file.at, *end = at + file.bytes - 1;
    bool plain = strspn(at, "+-.0123456789e\n") == file.bytes - 1;
    while (plain && at < end)
        plain = isnormal(strtod(at, &at)) && *at++ == '\n';
    free(file.at);
    return plain;
}

void fuzz(blob file) {
    if (!file.bytes)
        return;
    unsigned choice = file.at[0];
    cleat_type type = (cleat_type)(CLEAT_I8 + choice % 16);
    rules = (text_rules){.infer_type = !cleat_type_name(type), .type = type, .mark = choice & 16 ? ',' : '.'};
    blob text = {file.at + 1, file.bytes - 1};
    if (!accepts(read_numbers, text) && type == CLEAT_F64 && rules.mark == '.')
        assert_false(is_plain(copy_of(text.at, text.bytes)));
}
