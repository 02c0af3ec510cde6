/* From a float to the shortest decimal that reads back as it. */
#ifndef CLEAT_CLI_SHORTEST_H
#define CLEAT_CLI_SHORTEST_H

#include "numbers/float_layout.h"

/* significand * 10^exponent. The significand has at most 17 digits, and does not end in 0. */
typedef struct short_decimal {
    uint64_t significand;
    int exponent;
} short_decimal;

/* For the bits of a finite float above zero. Among the shortest, gives the nearest. Needs prepare_powers. */
short_decimal shortest_decimal(uint64_t bits, float_layout layout);

#endif
