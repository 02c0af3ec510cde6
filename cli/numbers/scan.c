#include "numbers/scan.h"

#include "lines.h"
#include "numbers/keys.h"
#include "numbers/layout.h"
#include "numbers/nearest.h"
#include "numbers/powers.h"

/* f64 holds every integer up to this. */
#define EXACT_IN_F64 (UINT64_C(1) << 53)

typedef struct scanner {
    const text_rules *rules;
    const char *end;
    uint64_t *words;
    uint64_t limits[2];      /* of the integer type, above and below zero */
    uint64_t plain_limit[2]; /* an integer up to this magnitude needs no further check */
    scan_result result;      /* its `end` is the next line */
} scanner;

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* The hot loop. It takes lines of digits after an optional minus, and stops at any other. Signs are as good as random,
 * so nothing branches on them. */
static void scan_plain_integers(scanner *scan) {
    scan_result *result = &scan->result;
    const char *line = result->end.line, *end = scan->end;
    uint64_t *first = scan->words + result->count, *to = first;
    uint64_t above = result->largest[0], below = result->largest[1];
    while (line < end) {
        bool negative = *line == '-', overflow = false;
        uint64_t magnitude = 0, sign = -(uint64_t)negative;
        const char *digits = line + negative, *after = scan_digits(digits, &magnitude, &overflow);
        if (overflow || after == digits || magnitude > scan->plain_limit[negative] || magnitude < negative)
            break;
        if (__builtin_expect(*after == '\n', 1))
            line = after + 1;
        else if (after[0] == '\r' && after[1] == '\n')
            line = after + 2;
        else
            break;
        above = larger(above, magnitude & ~sign);
        below = larger(below, magnitude & sign);
        *to++ = (magnitude ^ sign) - sign;
    }
    result->largest[0] = above;
    result->largest[1] = below;
    result->count += (size_t)(to - first);
    result->end = (text_place){line, result->end.lines_before + (size_t)(to - first)};
}

static scan_problem add_integer(scanner *scan, const decimal *number) {
    scan_result *result = &scan->result;
    uint64_t magnitude = 0, bits = 0;
    whole_result whole = whole_magnitude(number, &magnitude);
    if (whole == NOT_WHOLE || (scan->rules->infer_type && number->form != DECIMAL_INTEGER))
        return SCAN_NOT_WHOLE;
    if (whole == WHOLE_TOO_LARGE || magnitude > scan->limits[number->negative])
        return SCAN_OUT_OF_RANGE;
    if (magnitude > scan->plain_limit[number->negative] && nearest_float(number, CLEAT_F64, &bits) != FLOAT_FAITHFUL) {
        result->too_precise = result->end;
        memcpy(scan->plain_limit, scan->limits, sizeof scan->limits);
    }
    result->largest[number->negative] = larger(result->largest[number->negative], magnitude);
    result->negative_zeros += number->negative && magnitude == 0;
    scan->words[result->count++] = number->negative ? -magnitude : magnitude;
    return SCAN_FINE;
}

static scan_problem add_float(scanner *scan, const decimal *number) {
    float_fit fit = nearest_float(number, scan->result.type, &scan->words[scan->result.count]);
    if (fit == FLOAT_OUT_OF_RANGE)
        return SCAN_OUT_OF_RANGE;
    if (scan->rules->infer_type && fit == FLOAT_ROUNDED)
        return SCAN_TOO_PRECISE;
    scan->result.count++;
    return SCAN_FINE;
}

static void scan_any_line(scanner *scan) {
    scan_result *result = &scan->result;
    const char *line = result->end.line;
    decimal number;
    const char *end = scan_decimal(line, scan->rules->mark, &number);
    if (!end || !is_line_end(*end))
        end = scan_lone_number(line, scan->rules->mark, &number);
    if (end)
        result->problem = is_float_type(result->type) ? add_float(scan, &number) : add_integer(scan, &number);
    else if (is_blank_line(line))
        end = find_line_end(line);
    else
        result->problem = SCAN_NOT_ONE_NUMBER;
    if (result->problem == SCAN_FINE)
        result->end = (text_place){skip_line_end(end), result->end.lines_before + 1};
}

static scan_result scan_as(cleat_type type, const char *text, size_t size, const text_rules *rules, uint64_t *words) {
    scanner scan = {.rules = rules, .end = text + size, .result = {.type = type, .end = {text, 0}}};
    scan.words = words;
    for (int negative = 0; negative < 2; negative++) {
        scan.limits[negative] = integer_limit(rules->infer_type && !negative ? CLEAT_U64 : type, negative);
        scan.plain_limit[negative] = smaller(scan.limits[negative], rules->infer_type ? EXACT_IN_F64 : UINT64_MAX);
    }
    while (scan.result.end.line < scan.end && scan.result.problem == SCAN_FINE) {
        if (!is_float_type(type))
            scan_plain_integers(&scan);
        if (scan.result.end.line < scan.end)
            scan_any_line(&scan);
    }
    return scan.result;
}

scan_result scan_lines(const char *text, size_t size, const text_rules *rules, uint64_t *words) {
    prepare_powers();
    if (!rules->infer_type)
        return scan_as(rules->type, text, size, rules, words);

    scan_result result = scan_as(CLEAT_I64, text, size, rules, words);
    if (result.largest[0] > INT64_MAX)
        result.type = CLEAT_U64;
    bool fits = result.type == CLEAT_I64 || result.largest[1] == 0;
    if (result.problem == SCAN_NOT_ONE_NUMBER || (result.problem == SCAN_FINE && fits))
        return result;
    return scan_as(CLEAT_F64, text, size, rules, words);
}
