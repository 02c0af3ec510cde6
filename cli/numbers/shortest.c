/* Giulietti's Schubfach method. Scaled by the right power of ten, the interval that rounds to a float is from 1 to 10
 * wide. So it holds at most one multiple of 10, which is then the answer; and failing that, one of the two integers
 * next to the float. */
#include "numbers/shortest.h"

#include <stdbool.h>

#include "numbers/powers.h"

/* log10(2) and log10(4/3), in units of 2^-22. */
enum { LOG_OF_TWO = 1262611, LOG_OF_FOUR_THIRDS = 524031, LOG_SHIFT = 22 };

/* The integer part of the product, made odd if there is a fraction: that keeps comparisons with even numbers exact.
 * A fraction of one unit comes from rounding the power up. */
static uint64_t scale_to_odd(uint128 power, uint64_t value) {
    uint128 product = multiply_high(power, value);
    return high_word(product) | (low_word(product) > 1);
}

static short_decimal without_trailing_zeros(uint64_t significand, int exponent) {
    if (significand % 10 != 0)
        return (short_decimal){significand, exponent};
    for (; significand % 10000 == 0; significand /= 10000)
        exponent += 4;
    for (; significand % 10 == 0; significand /= 10)
        exponent++;
    return (short_decimal){significand, exponent};
}

short_decimal shortest_decimal(uint64_t bits, float_layout layout) {
    uint64_t leading_one = UINT64_C(1) << layout.fraction_bits, fraction = bits & (leading_one - 1);
    int biased = (int)(bits >> layout.fraction_bits);
    uint64_t significand = biased ? leading_one | fraction : fraction;
    int binary_exponent = (biased ? biased : 1) - layout.bias - layout.fraction_bits;
    bool lopsided = fraction == 0 && biased > 1; /* the float below is half as far away as the one above */

    int exponent = (binary_exponent * LOG_OF_TWO - lopsided * LOG_OF_FOUR_THIRDS) >> LOG_SHIFT;
    uint128 power = wide_sum(powers_of_ten[-exponent - MIN_POWER], exponent > 0 || -exponent > MAX_EXACT_POWER);
    int shift = binary_exponent + binary_exponent_of_power(-exponent) + 1;

    /* All three count quarters. The ends belong to the interval only if the significand is even. */
    uint64_t low = scale_to_odd(power, (4 * significand - 2 + lopsided) << shift) + (significand & 1);
    uint64_t exact = scale_to_odd(power, 4 * significand << shift);
    uint64_t high = scale_to_odd(power, (4 * significand + 2) << shift) - (significand & 1);

    uint64_t tens = high / 40, below = exact / 4;
    bool has_ten = 40 * tens >= low;
    bool nearer_above = exact % 4 + (below & 1) > 2;
    bool up = (4 * below < low) | (nearer_above & (4 * below + 4 <= high));
    return without_trailing_zeros(has_ten ? tens : below + up, exponent + has_ten);
}
