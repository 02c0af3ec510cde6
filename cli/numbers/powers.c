#include "numbers/powers.h"

#include <pthread.h>

/* 10^e has the same leading bits as 5^e. These limbs leave over 128 bits above or below every power of five needed. */
enum { LIMBS = 16 };

uint128 powers_of_ten[MAX_POWER - MIN_POWER + 1];

static uint128 leading_bits(const uint64_t *limbs) {
    int top = LIMBS - 1;
    while (top > 2 && !limbs[top])
        top--;
    int shift = __builtin_clzll(limbs[top]);
    return ((uint128)limbs[top] << 64 | limbs[top - 1]) << shift | (uint128)limbs[top - 2] << shift >> 64;
}

static void multiply_by_five(uint64_t *limbs) {
    uint128 carry = 0;
    for (int i = 0; i < LIMBS; i++, carry >>= 64) {
        carry += (uint128)limbs[i] * 5;
        limbs[i] = (uint64_t)carry;
    }
}

static void divide_by_five(uint64_t *limbs) {
    uint128 rest = 0;
    for (int i = LIMBS - 1; i >= 0; i--, rest %= 5) {
        rest = rest << 64 | limbs[i];
        limbs[i] = (uint64_t)(rest / 5);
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
