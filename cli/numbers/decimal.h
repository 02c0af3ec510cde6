/* The syntax of one number: a sign, digits around a decimal mark, and an exponent; or inf, infinity or nan.
 * Pure functions over text that ends with a line end and LINE_PADDING_BYTES more. */
#ifndef CLEAT_CLI_DECIMAL_H
#define CLEAT_CLI_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum decimal_form { DECIMAL_INTEGER, DECIMAL_REAL, DECIMAL_INFINITY, DECIMAL_NAN } decimal_form;

/* The magnitude is significand * 10^exponent, or a little more if `truncated`. */
typedef struct decimal {
    decimal_form form;
    bool negative;
    bool truncated; /* digits other than 0 did not fit the significand */
    uint64_t significand;
    int64_t exponent;
    const char *digits, *digits_end; /* as written, with the mark */
} decimal;

/* Reads the number at `at`, and returns its end; NULL if none starts there. */
const char *scan_decimal(const char *at, char mark, decimal *number);

/* The magnitude of a finite number, if it is whole and fits. */
typedef enum whole_result { WHOLE, NOT_WHOLE, WHOLE_TOO_LARGE } whole_result;
whole_result whole_magnitude(const decimal *number, uint64_t *magnitude);

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Converts between a word in memory and one whose lowest byte is the first. */
static inline uint64_t little_endian(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* The value of eight digits from 0 to 9, one a byte. Each multiplication joins neighbours. */
static inline uint64_t join_digits(uint64_t word) {
    word = (word * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF;
    word = (word * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF;
    return word * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* Appends the digits at `at` to `*value`, eight at a time, and returns their end. */
static inline const char *scan_digits(const char *at, uint64_t *value, bool *overflow) {
    static const uint32_t SCALES[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    for (;; at += 8) {
        uint64_t word = 0;
        memcpy(&word, at, sizeof word);
        word = little_endian(word) ^ EACH_BYTE('0');
        uint64_t others = (word | (word + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
        if (others) {
            unsigned count = (unsigned)__builtin_ctzll(others) / 8;
            *overflow |= __builtin_mul_overflow(*value, SCALES[count], value);
            *overflow |= __builtin_add_overflow(*value, join_digits(word << 8 << (56 - 8 * count)), value);
            return at + count;
        }
        *overflow |= __builtin_mul_overflow(*value, SCALES[8], value);
        *overflow |= __builtin_add_overflow(*value, join_digits(word), value);
    }
}

#endif
