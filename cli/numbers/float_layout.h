/* The bits of f32 and f64, so that one piece of code serves both. */
#ifndef CLEAT_CLI_FLOAT_LAYOUT_H
#define CLEAT_CLI_FLOAT_LAYOUT_H

#include <cleat/types.h>

typedef struct float_layout {
    int fraction_bits;
    int bias;
} float_layout;

static inline float_layout float_layout_of(cleat_type type) {
    return type == CLEAT_F32 ? (float_layout){23, 127} : (float_layout){52, 1023};
}

static inline uint64_t infinity_bits(float_layout layout) {
    return (uint64_t)(2 * layout.bias + 1) << layout.fraction_bits;
}

static inline uint64_t sign_bit(float_layout layout) {
    return (uint64_t)(2 * layout.bias + 2) << layout.fraction_bits;
}

#endif
