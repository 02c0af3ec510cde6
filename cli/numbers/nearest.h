/* From a decimal to the nearest float. */
#ifndef CLEAT_CLI_NEAREST_H
#define CLEAT_CLI_NEAREST_H

#include <cleat/types.h>

#include "numbers/decimal.h"

/* Not every C library that Windows programs meet rounds correctly, but MinGW's own does. */
#ifdef __MINGW32__
#define strtod __mingw_strtod
#define strtof __mingw_strtof
#endif

typedef enum float_fit {
    FLOAT_FAITHFUL,    /* the text is the float's shortest form, or the float rounded to as many digits */
    FLOAT_ROUNDED,     /* the text has digits that the float loses */
    FLOAT_OUT_OF_RANGE /* it would become infinite, or zero */
} float_fit;

/* Rounds to f32 or f64, ties to even. Needs prepare_powers. */
float_fit nearest_float(const decimal *number, cleat_type type, uint64_t *bits);

#endif
