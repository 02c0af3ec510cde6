#ifndef CLEAT_BASE_ARITHMETIC_H
#define CLEAT_BASE_ARITHMETIC_H

#include <stddef.h>

static inline size_t cleat_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t cleat_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t cleat_divide_up(size_t total, size_t part) {
    return total / part + (total % part != 0);
}

#endif
