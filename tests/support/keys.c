#include "support/keys.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t next_random(uint64_t *seed) {
    uint64_t x = *seed += 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

static uint64_t bits_of_number(int64_t number, cleat_type type) {
    uint64_t bits = (uint64_t)number;
    if (type == CLEAT_F32)
        memcpy(&bits, &(float){(float)number / 8}, sizeof(float));
    if (type == CLEAT_F64)
        memcpy(&bits, &(double){(double)number / 8}, sizeof(double));
    return bits;
}

static uint64_t extreme_bits(uint64_t random, unsigned width) {
    uint64_t sign = (uint64_t)1 << (width - 1);
    uint64_t infinity = width == 64 ? 0x7ff0000000000000u : 0x7f800000u;
    const uint64_t magnitudes[] = {0, 1, sign - 1, sign - 2, infinity, infinity - 1, infinity + 1};
    return magnitudes[(random >> 1) % 7] | (random & 1 ? sign : 0);
}

static uint64_t key_bits(size_t index, size_t count, cleat_type type, key_shape shape, uint64_t base, uint64_t random) {
    unsigned width = 8 * (unsigned)cleat_type_size(type);
    int64_t i = (int64_t)index;
    int64_t n = (int64_t)count;
    switch (shape) {
    case KEYS_BELL:
        return bits_of_number((int64_t)(random % 99991 + (random >> 20) % 99991 + (random >> 40) % 99991) - 150000,
                              type);
    case KEYS_ZIPF:
        return bits_of_number((int64_t)(((uint64_t)1 << 30) / (1 + random % ((uint64_t)1 << 30))), type);
    case KEYS_FEW_VALUES:
        base += random % 13;
        return next_random(&base);
    case KEYS_EQUAL:
        return base;
    case KEYS_ONE_OUTLIER:
        return index == base % count ? random : base;
    case KEYS_ASCENDING:
        return bits_of_number(i, type);
    case KEYS_DESCENDING:
        return bits_of_number(n - i, type);
    case KEYS_NEARLY_SORTED:
        return bits_of_number(random % 64 ? i : (int64_t)((random >> 8) % count), type);
    case KEYS_ORGAN_PIPE:
        return bits_of_number(i < n / 2 ? i : n - i, type);
    case KEYS_SAWTOOTH:
        return bits_of_number(i % 1021 - 500, type);
    case KEYS_LOW_BITS:
        return base ^ (random & 0x3ff);
    case KEYS_HIGH_BITS:
        return base ^ random << (width - 7);
    case KEYS_CLUSTERS:
        return random & (random >> 3 | random << 61) & 0x8103010301030107u;
    case KEYS_EXTREMES:
        return extreme_bits(random, width);
    default:
        return random;
    }
}

void fill_keys(void *keys, size_t count, cleat_type type, key_shape shape, uint64_t seed) {
    size_t size = cleat_type_size(type);
    uint64_t base = next_random(&seed);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = key_bits(i, count, type, shape, base, next_random(&seed));
        memcpy((char *)keys + i * size, &bits, size);
    }
}

#define DEFINE_COMPARE(name, type)                                                                                     \
    static int name(const void *left, const void *right) {                                                             \
        type a = *(const type *)left;                                                                                  \
        type b = *(const type *)right;                                                                                 \
        return a != b ? (a > b) - (a < b) : !signbit((double)a) - !signbit((double)b);                                 \
    }

DEFINE_COMPARE(compare_i8, int8_t)
DEFINE_COMPARE(compare_u8, uint8_t)
DEFINE_COMPARE(compare_i16, int16_t)
DEFINE_COMPARE(compare_u16, uint16_t)
DEFINE_COMPARE(compare_i32, int32_t)
DEFINE_COMPARE(compare_u32, uint32_t)
DEFINE_COMPARE(compare_i64, int64_t)
DEFINE_COMPARE(compare_u64, uint64_t)
DEFINE_COMPARE(compare_f32, float)
DEFINE_COMPARE(compare_f64, double)

static int (*const COMPARE[])(const void *, const void *) = {compare_i8,  compare_u8,  compare_i16, compare_u16,
                                                             compare_i32, compare_u32, compare_i64, compare_u64,
                                                             compare_f32, compare_f64};

static bool is_nan(const void *key, cleat_type type) {
    return (type == CLEAT_F32 && isnan(*(const float *)key)) || (type == CLEAT_F64 && isnan(*(const double *)key));
}

const char *sort_mismatch(const void *input, const void *sorted, size_t count, cleat_type type, unsigned flags) {
    size_t size = cleat_type_size(type);
    char *expected = malloc(2 * count * size + 1);
    if (!expected)
        return "no memory for the reference";
    char *actual = memcpy(expected + count * size, sorted, count * size);

    size_t numbers = 0;
    size_t first_nan = count;
    for (size_t i = 0; i < count; i++) {
        const char *key = (const char *)input + i * size;
        memcpy(expected + (is_nan(key, type) ? --first_nan : numbers++) * size, key, size);
    }
    qsort(expected, numbers, size, COMPARE[type]);
    qsort(expected + numbers * size, count - numbers, size, size == 4 ? compare_u32 : compare_u64);
    qsort(actual + numbers * size, count - numbers, size, size == 4 ? compare_u32 : compare_u64);

    static _Thread_local char difference[128];
    const char *result = NULL;
    for (size_t i = 0; i < count && !result; i++) {
        unsigned long long want = 0;
        unsigned long long got = 0;
        memcpy(&want, expected + (flags & CLEAT_DESCENDING && i < numbers ? numbers - 1 - i : i) * size, size);
        memcpy(&got, actual + i * size, size);
        if (want != got) {
            (void)snprintf(difference, sizeof difference, "%s key %zu of %zu is %#llx, not %#llx",
                           cleat_type_name(type), i, count, got, want);
            result = difference;
        }
    }
    free(expected);
    return result;
}

typedef struct ordering {
    const char *keys;
    cleat_type type;
    int direction;
} ordering;

/* Each C library has its own qsort_r, or none. */
static _Thread_local const ordering *by;

static int compare_positions(const void *left, const void *right) {
    size_t i = *(const size_t *)left;
    size_t j = *(const size_t *)right;
    const char *a = by->keys + i * cleat_type_size(by->type);
    const char *b = by->keys + j * cleat_type_size(by->type);
    int order = is_nan(a, by->type) || is_nan(b, by->type) ? is_nan(a, by->type) - is_nan(b, by->type)
                                                           : by->direction * COMPARE[by->type](a, b);
    return order ? order : (i > j) - (i < j);
}

size_t *stable_order(const void *keys, size_t count, cleat_type type, unsigned flags) {
    size_t *order = malloc((count + 1) * sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    by = &(ordering){keys, type, flags & CLEAT_DESCENDING ? -1 : 1};
    qsort(order, count, sizeof *order, compare_positions);
    by = NULL;
    return order;
}
