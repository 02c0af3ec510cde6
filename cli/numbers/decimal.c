#include "numbers/decimal.h"

#include <strings.h>

/* More than any line has digits, so a larger exponent can stand at this one. */
#define EXPONENT_CAP (INT64_C(1) << 56)

static const char *scan_sign(const char *at, bool *negative) {
    /* U+2212, which typeset tables and some locales write. */
    if (at[0] == '\xE2' && at[1] == '\x88' && at[2] == '\x92') {
        *negative = true;
        return at + 3;
    }
    *negative = *at == '-';
    return at + (*negative | (*at == '+'));
}

static const char *scan_word(const char *at, decimal *number) {
    number->form = strncasecmp(at, "nan", 3) == 0 ? DECIMAL_NAN : DECIMAL_INFINITY;
    if (strncasecmp(at, "infinity", 8) == 0)
        return at + 8;
    return number->form == DECIMAL_NAN || strncasecmp(at, "inf", 3) == 0 ? at + 3 : NULL;
}

static const char *scan_exponent(const char *at, decimal *number) {
    bool negative = false, overflow = false;
    uint64_t value = 0;
    const char *digits = scan_sign(at + 1, &negative), *end = scan_digits(digits, &value, &overflow);
    if (end == digits)
        return at;
    int64_t exponent = overflow || value > EXPONENT_CAP ? EXPONENT_CAP : (int64_t)value;
    number->exponent += negative ? -exponent : exponent;
    number->form = DECIMAL_REAL;
    return end;
}

static void keep_leading_digits(decimal *number) {
    bool full = false;
    number->significand = 0;
    for (const char *at = number->digits; at < number->digits_end; at++) {
        if (!is_digit(*at))
            continue;
        uint64_t digit = (uint64_t)(*at - '0');
        full = full || number->significand > (UINT64_MAX - digit) / 10;
        if (full) {
            number->exponent++;
            number->truncated |= digit != 0;
        } else {
            number->significand = number->significand * 10 + digit;
        }
    }
}

const char *scan_decimal(const char *at, char mark, decimal *number) {
    bool negative = false, overflow = false;
    uint64_t significand = 0;
    const char *digits = scan_sign(at, &negative);
    const char *whole_end = scan_digits(digits, &significand, &overflow);
    bool has_mark = *whole_end == mark;
    const char *end = has_mark ? scan_digits(whole_end + 1, &significand, &overflow) : whole_end;
    *number = (decimal){
        .form = has_mark ? DECIMAL_REAL : DECIMAL_INTEGER,
        .negative = negative,
        .significand = significand,
        .exponent = whole_end + has_mark - end,
        .digits = digits,
        .digits_end = end,
    };
    if (end == digits + has_mark)
        return scan_word(digits, number);
    if (overflow)
        keep_leading_digits(number);
    return *end == 'e' || *end == 'E' ? scan_exponent(end, number) : end;
}

whole_result whole_magnitude(const decimal *number, uint64_t *magnitude) {
    if (number->form == DECIMAL_INFINITY || number->form == DECIMAL_NAN)
        return NOT_WHOLE;
    if (number->truncated)
        return number->exponent > 0 ? WHOLE_TOO_LARGE : NOT_WHOLE;
    *magnitude = number->significand;
    for (int64_t exponent = number->exponent; exponent > 0 && *magnitude; exponent--)
        if (__builtin_mul_overflow(*magnitude, 10, magnitude))
            return WHOLE_TOO_LARGE;
    for (int64_t exponent = number->exponent; exponent < 0 && *magnitude; exponent++, *magnitude /= 10)
        if (*magnitude % 10)
            return NOT_WHOLE;
    return WHOLE;
}
