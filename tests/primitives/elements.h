/* Elements of any type as wide numbers, for the references. */
#ifndef CLEAT_TESTS_PRIMITIVES_ELEMENTS_H
#define CLEAT_TESTS_PRIMITIVES_ELEMENTS_H

#include <stdbool.h>
#include <string.h>

#include <cleat/types.h>

static inline bool is_real(cleat_type type) {
    return type == CLEAT_F32 || type == CLEAT_F64;
}

static inline bool is_signed(cleat_type type) {
    return cleat_type_name(type)[0] == 'i';
}

static inline long double real_at(const void *array, size_t index, cleat_type type) {
    return type == CLEAT_F32 ? ((const float *)array)[index] : ((const double *)array)[index];
}

static inline uint64_t widened(uint64_t bits, cleat_type type) {
    size_t spare = 64 - 8 * cleat_type_size(type);
    return is_signed(type) ? (uint64_t)((int64_t)(bits << spare) >> spare) : bits << spare >> spare;
}

static inline uint64_t integer_at(const void *array, size_t index, cleat_type type) {
    uint64_t bits = 0;
    memcpy(&bits, (const char *)array + index * cleat_type_size(type), cleat_type_size(type));
    return widened(bits, type);
}

#endif
