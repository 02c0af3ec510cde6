/* Powers of ten to 128 bits, on which both directions of float conversion rest. */
#ifndef CLEAT_CLI_POWERS_H
#define CLEAT_CLI_POWERS_H

#include <stdint.h>

#include "numbers/wide.h"

enum { MIN_POWER = -342, MAX_POWER = 324, MAX_EXACT_POWER = 55 };

/* Entry e - MIN_POWER is the leading 128 bits of 10^e, rounded down. Valid once prepare_powers has returned. */
extern uint128 powers_of_ten[MAX_POWER - MIN_POWER + 1];

/* Thread-safe. */
void prepare_powers(void);

/* floor(log2(10^exponent)), for exponents in the table. */
static inline int binary_exponent_of_power(int exponent) {
    return (exponent * 1741647) >> 19;
}

/* The upper 128 bits of a 192-bit product. */
static inline uint128 multiply_high(uint128 power, uint64_t factor) {
    return wide_sum(wide_product(high_word(power), factor), high_word(wide_product(low_word(power), factor)));
}

#endif
