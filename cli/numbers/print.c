#include "numbers/print.h"

#include "numbers/decimal.h"
#include "numbers/keys.h"
#include "numbers/powers.h"
#include "numbers/shortest.h"

enum { GROUP = 100000000 };

/* Floats from 10^MIN_PLAIN_EXPONENT to below 10^(MAX_PLAIN_EXPONENT + 1) print without an exponent. */
enum { MIN_PLAIN_EXPONENT = -4, MAX_PLAIN_EXPONENT = 15, MAX_FRACTION_DIGITS = 16 };

/* The eight digits of a value below GROUP, one a byte, the first lowest. Each step divides all lanes at once. */
static uint64_t split_digits(uint64_t value) {
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

static char *put_digits(char *to, uint64_t digits, int skipped) {
    uint64_t text = little_endian((digits | EACH_BYTE('0')) >> 8 * skipped);
    memcpy(to, &text, sizeof text);
    return to + 8 - skipped;
}

static char *put_first_group(char *to, uint64_t value) {
    uint64_t digits = split_digits(value);
    return put_digits(to, digits, __builtin_ctzll(digits | UINT64_C(1) << 56) / 8);
}

static inline char *put_unsigned(char *to, uint64_t value) {
    if (value < GROUP)
        return put_first_group(to, value);
    uint64_t upper = value / GROUP;
    if (upper < GROUP)
        to = put_first_group(to, upper);
    else
        to = put_digits(put_first_group(to, upper / GROUP), split_digits(upper % GROUP), 0);
    return put_digits(to, split_digits(value % GROUP), 0);
}

static char *put_word(char *to, const char word[static 4]) {
    memcpy(to, word, 4);
    return to + 3;
}

static char *put_exponent(char *to, int exponent) {
    *to++ = 'e';
    *to++ = exponent < 0 ? '-' : '+';
    uint64_t magnitude = (uint64_t)(exponent < 0 ? -exponent : exponent);
    return put_digits(to, split_digits(magnitude), magnitude < 100 ? 6 : 5);
}

/* Moves have fixed sizes, which is faster than exact ones, and is what the slack is for. */
static char *put_decimal(char *to, short_decimal number, char mark) {
    int count = (int)(put_unsigned(to, number.significand) - to);
    int exponent = number.exponent + count - 1;
    if (exponent < MIN_PLAIN_EXPONENT || exponent > MAX_PLAIN_EXPONENT) {
        memmove(to + 2, to + 1, MAX_FRACTION_DIGITS);
        to[1] = mark;
        return put_exponent(to + count + (count > 1), exponent);
    }
    if (exponent < 0) {
        memset(to, '0', 8);
        to[1] = mark;
        return put_unsigned(to + 1 - exponent, number.significand);
    }
    int whole = exponent + 1;
    if (count <= whole) {
        memset(to + count, '0', MAX_PLAIN_EXPONENT + 2);
        count = whole + 1;
    } else {
        memmove(to + whole + 1, to + whole, MAX_FRACTION_DIGITS);
    }
    to[whole] = mark;
    return to + count + 1;
}

static char *put_float(char *to, uint64_t bits, float_layout layout, char mark) {
    uint64_t magnitude = bits & (sign_bit(layout) - 1);
    if (magnitude > infinity_bits(layout))
        return put_word(to, "nan");
    *to = '-';
    to += bits != magnitude;
    if (magnitude == infinity_bits(layout))
        return put_word(to, "inf");
    return put_decimal(to, magnitude ? shortest_decimal(magnitude, layout) : (short_decimal){0, 0}, mark);
}

/* Sorted keys often repeat, and a copy costs far less than a conversion. */
static char *print_floats(char *to, const uint64_t *words, size_t count, float_layout layout, char mark) {
    prepare_powers();
    for (size_t i = 0; i < count;) {
        const char *line = to;
        to = put_float(to, words[i], layout, mark);
        *to++ = '\n';
        size_t size = (size_t)(to - line);
        for (i++; i < count && words[i] == words[i - 1]; i++, to += size)
            memcpy(to, line, size);
    }
    return to;
}

/* Sorted keys mostly share all but their last group of digits, so the text of the rest is kept. */
static char *print_integers(char *to, const uint64_t *words, size_t count, bool is_signed) {
    char upper_text[MAX_LINE_BYTES] = "";
    size_t upper_size = 0;
    uint64_t upper = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t magnitude = words[i];
        if (is_signed && (int64_t)magnitude < 0) {
            *to++ = '-';
            magnitude = -magnitude;
        }
        if (magnitude < GROUP) {
            to = put_first_group(to, magnitude);
        } else {
            if (magnitude / GROUP != upper) {
                upper = magnitude / GROUP;
                upper_size = (size_t)(put_unsigned(upper_text, upper) - upper_text);
            }
            memcpy(to, upper_text, 2 * sizeof upper);
            to = put_digits(to + upper_size, split_digits(magnitude % GROUP), 0);
        }
        *to++ = '\n';
    }
    return to;
}

char *print_lines(char *to, const uint64_t *words, size_t count, cleat_type type, char mark) {
    if (is_float_type(type))
        return print_floats(to, words, count, float_layout_of(type), mark);
    return print_integers(to, words, count, is_signed_type(type));
}
