/* From a decimal to the nearest float. */
#ifndef CLEAT_CLI_NEAREST_H
#define CLEAT_CLI_NEAREST_H

#include <cleat/types.h>

#include "numbers/decimal.h"

/* MinGW's own, which it puts in the place of the system's, rounds wrongly just below some powers of two. */
#ifdef __MINGW32__
#define strtod(text, end) _strtod_l(text, end, NULL)
#endif

typedef enum float_fit {
    FLOAT_FAITHFUL,    /* the text is the float's shortest form, or the float rounded to as many digits */
    FLOAT_ROUNDED,     /* the text has digits that the float loses */
    FLOAT_OUT_OF_RANGE /* it would become infinite, or zero */
} float_fit;

/* Rounds to f32 or f64, ties to even. Needs prepare_powers. */
float_fit nearest_float(const decimal *number, cleat_type type, uint64_t *bits);

#endif
