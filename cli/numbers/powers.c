#include "numbers/powers.h"

#include <pthread.h>

/* 10^e has the same leading bits as 5^e. These limbs leave over 128 bits above or below every power of five needed. */
enum { LIMBS = 16 };

uint128 powers_of_ten[MAX_POWER - MIN_POWER + 1];

/* The upper word of two that are shifted up together. */
static uint64_t shifted_up(uint64_t high, uint64_t low, int shift) {
    return high << shift | low >> 1 >> (63 - shift);
}

static uint128 leading_bits(const uint64_t *limbs) {
    int top = LIMBS - 1;
    while (top > 2 && !limbs[top])
        top--;
    int shift = __builtin_clzll(limbs[top]);
    return wide(shifted_up(limbs[top], limbs[top - 1], shift), shifted_up(limbs[top - 1], limbs[top - 2], shift));
}

static void multiply_by_five(uint64_t *limbs) {
    uint64_t carry = 0;
    for (int i = 0; i < LIMBS; i++) {
        uint128 product = wide_sum(wide_product(limbs[i], 5), carry);
        limbs[i] = low_word(product);
        carry = high_word(product);
    }
}

static void divide_by_five(uint64_t *limbs) {
    uint64_t rest = 0;
    for (int i = LIMBS - 1; i >= 0; i--) {
        uint64_t upper = rest << 32 | limbs[i] >> 32, lower = upper % 5 << 32 | (uint32_t)limbs[i];
        limbs[i] = upper / 5 << 32 | lower / 5;
        rest = lower % 5;
    }
}

static void fill_table(void) {
    uint64_t rising[LIMBS] = {[2] = 1}, falling[LIMBS] = {[LIMBS - 1] = UINT64_C(1) << 63};
    for (int exponent = 0; exponent <= MAX_POWER; exponent++) {
        powers_of_ten[exponent - MIN_POWER] = leading_bits(rising);
        multiply_by_five(rising);
    }
    for (int exponent = -1; exponent >= MIN_POWER; exponent--) {
        divide_by_five(falling);
        powers_of_ten[exponent - MIN_POWER] = leading_bits(falling);
    }
}

void prepare_powers(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
}
