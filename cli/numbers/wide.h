/* Unsigned numbers of 128 bits, which compilers for 32-bit processors lack. Sums wrap. */
#ifndef CLEAT_CLI_WIDE_H
#define CLEAT_CLI_WIDE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __SIZEOF_INT128__

__extension__ typedef unsigned __int128 uint128;

static inline uint128 wide(uint64_t high, uint64_t low) {
    return (uint128)high << 64 | low;
}

static inline uint64_t high_word(uint128 a) {
    return (uint64_t)(a >> 64);
}

static inline uint64_t low_word(uint128 a) {
    return (uint64_t)a;
}

static inline uint128 wide_sum(uint128 a, uint64_t b) {
    return a + b;
}

static inline uint128 wide_product(uint64_t a, uint64_t b) {
    return (uint128)a * b;
}

static inline bool wide_at_most(uint128 a, uint128 b) {
    return a <= b;
}

#else

typedef struct uint128 {
    uint64_t high, low;
} uint128;

static inline uint128 wide(uint64_t high, uint64_t low) {
    return (uint128){high, low};
}

static inline uint64_t high_word(uint128 a) {
    return a.high;
}

static inline uint64_t low_word(uint128 a) {
    return a.low;
}

static inline uint128 wide_sum(uint128 a, uint64_t b) {
    return wide(a.high + (a.low + b < b), a.low + b);
}

static inline uint128 wide_product(uint64_t a, uint64_t b) {
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32), second = a_low * b_high + (uint32_t)first;
    return wide(a_high * b_high + (first >> 32) + (second >> 32), a * b);
}

static inline bool wide_at_most(uint128 a, uint128 b) {
    return a.high != b.high ? a.high < b.high : a.low <= b.low;
}

#endif

/* By 1 to 65 bits. */
static inline uint128 wide_shifted_down(uint128 a, int bits) {
    uint64_t high = high_word(a) >> 1, low = high_word(a) << 63 | low_word(a) >> 1;
    if (bits > 64)
        return wide(0, high);
    return wide(high >> (bits - 1), high << 1 << (64 - bits) | low >> (bits - 1));
}

#endif
