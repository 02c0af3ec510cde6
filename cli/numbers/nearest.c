/* One multiplication by a power of ten gives the value to 128 bits, which decides nearly every rounding (the idea is
 * Eisel's and Lemire's). Ties, subnormals and numbers of over 19 digits go to the C library. */
#include "numbers/nearest.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "numbers/float_layout.h"
#include "numbers/powers.h"
#include "numbers/shortest.h"

/* The power and the product are each rounded down, by less than one unit of the product. */
enum { PRODUCT_ERROR = 2 };

/* No f64, nor any midpoint between two, has this many significant digits. */
enum { MAX_DIGITS = 800, EXPONENT_BYTES = 32 };

/* Up to 15 digits and the powers up to 10^22 are exact as f64, so one operation rounds correctly, and faithfully. */
static bool round_short_f64(const decimal *number, uint64_t *bits) {
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (FLT_EVAL_METHOD != 0 || number->significand >= UINT64_C(1000000000000000) || llabs(number->exponent) > 22)
        return false;
    double value = (double)(int64_t)number->significand;
    value = number->exponent > 0 ? value * POWERS[number->exponent] : value / POWERS[-number->exponent];
    memcpy(bits, &value, sizeof value);
    return true;
}

/* Returns false if it cannot decide. `within_digits` says whether the float is within half a unit of the last digit. */
static bool round_quickly(const decimal *number, float_layout layout, uint64_t *bits, bool *within_digits) {
    if (number->truncated || number->exponent < MIN_POWER || number->exponent > MAX_POWER)
        return false;
    int shift = __builtin_clzll(number->significand);
    uint128 power = powers_of_ten[number->exponent - MIN_POWER];
    uint128 product = multiply_high(power, number->significand << shift);
    uint64_t high = high_word(product), low = low_word(product);
    int top = (int)(high >> 63);

    int low_bits = 62 + top - layout.fraction_bits; /* of the product's upper word, below the float's last bit */
    uint64_t unit = UINT64_C(1) << low_bits;
    int biased = binary_exponent_of_power((int)number->exponent) + 63 + top - shift + layout.bias;
    uint128 most = wide_sum(wide(high & (unit - 1), low), PRODUCT_ERROR);
    bool may_be_tie = high_word(most) == unit / 2 && low_word(most) <= PRODUCT_ERROR;
    if (may_be_tie || biased < 1 || biased > 2 * layout.bias)
        return false;

    uint64_t up = high >> (low_bits - 1) & 1;
    /* The significand's leading 1, and any carry out of it, add to the exponent. */
    *bits = ((uint64_t)(biased - 1) << layout.fraction_bits) + (high >> low_bits) + up;
    uint128 distance = wide_sum(wide((high ^ -up) & (unit - 1), low ^ -up), up);
    *within_digits = wide_at_most(distance, wide_sum(wide_shifted_down(power, 65 - shift), PRODUCT_ERROR));
    return true;
}

/* Copies the significant digits, and returns their count. A last 1 stands for any that do not fit. */
static int copy_digits(const decimal *number, char *to) {
    int count = 0;
    for (const char *at = number->digits; at < number->digits_end; at++) {
        if (!is_digit(*at) || (count == 0 && *at == '0'))
            continue;
        if (count < MAX_DIGITS)
            to[count++] = *at;
        else if (*at != '0')
            to[MAX_DIGITS - 1] = '1';
    }
    return count;
}

/* The text given to the C library has no decimal mark, so the locale plays no part. */
static bool round_slowly(const decimal *number, cleat_type type, uint64_t *bits) {
    char text[MAX_DIGITS + EXPONENT_BYTES], printed[MAX_DIGITS + EXPONENT_BYTES];
    int count = copy_digits(number, text);
    int64_t exponent = number->exponent - count;
    for (uint64_t rest = number->significand; rest; rest /= 10)
        exponent++;
    snprintf(text + count, EXPONENT_BYTES, "e%" PRId64, exponent);

    double value = 0;
    if (type == CLEAT_F32) {
        float narrow = strtof(text, NULL);
        uint32_t narrow_bits = 0;
        memcpy(&narrow_bits, &narrow, sizeof narrow);
        *bits = narrow_bits;
        value = narrow;
    } else {
        value = strtod(text, NULL);
        memcpy(bits, &value, sizeof value);
    }
    snprintf(printed, sizeof printed, "%#.*e", count - 1, value);
    const char *fraction_end = strchr(printed, 'e');
    return fraction_end && printed[0] == text[0] && memcmp(fraction_end - (count - 1), text + 1, count - 1) == 0;
}

static bool is_shortest_form(const decimal *number, float_layout layout, uint64_t bits) {
    short_decimal shortest = shortest_decimal(bits, layout);
    uint64_t significand = number->significand;
    int64_t exponent = number->exponent;
    for (; significand % 10 == 0; significand /= 10)
        exponent++;
    return !number->truncated && significand == shortest.significand && exponent == shortest.exponent;
}

float_fit nearest_float(const decimal *number, cleat_type type, uint64_t *bits) {
    float_layout layout = float_layout_of(type);
    uint64_t infinity = infinity_bits(layout), sign = sign_bit(layout) * number->negative, magnitude = 0;
    bool faithful = true;
    if (number->form == DECIMAL_INFINITY) {
        magnitude = infinity;
    } else if (number->form == DECIMAL_NAN) {
        magnitude = infinity | UINT64_C(1) << (layout.fraction_bits - 1);
    } else if (number->significand && !(type == CLEAT_F64 && round_short_f64(number, &magnitude))) {
        /* Every digit of an integer counts, even zeros that did not fit the significand. */
        bool long_integer = number->form == DECIMAL_INTEGER && number->exponent > 0;
        if (long_integer || !round_quickly(number, layout, &magnitude, &faithful))
            faithful = round_slowly(number, type, &magnitude);
        if (magnitude == 0 || magnitude == infinity)
            return FLOAT_OUT_OF_RANGE;
        faithful = faithful || is_shortest_form(number, layout, magnitude);
    }
    *bits = sign | magnitude;
    return faithful ? FLOAT_FAITHFUL : FLOAT_ROUNDED;
}
