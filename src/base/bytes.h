/* Numbers in memory at any alignment. The first byte is the lowest, on every machine. */
#ifndef CLEAT_BASE_BYTES_H
#define CLEAT_BASE_BYTES_H

#include <stdint.h>
#include <string.h>

#define CLEAT_LITTLE_ENDIAN(bits, number)                                                                              \
    (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap##bits(number) : (number))

static inline uint16_t cleat_load_2(const uint8_t *from) {
    uint16_t number;
    memcpy(&number, from, sizeof number);
    return CLEAT_LITTLE_ENDIAN(16, number);
}

static inline void cleat_store_2(uint8_t *to, uint16_t number) {
    number = CLEAT_LITTLE_ENDIAN(16, number);
    memcpy(to, &number, sizeof number);
}

static inline uint32_t cleat_load_4(const uint8_t *from) {
    uint32_t number;
    memcpy(&number, from, sizeof number);
    return CLEAT_LITTLE_ENDIAN(32, number);
}

static inline void cleat_store_4(uint8_t *to, uint32_t number) {
    number = CLEAT_LITTLE_ENDIAN(32, number);
    memcpy(to, &number, sizeof number);
}

static inline uint64_t cleat_load_8(const uint8_t *from) {
    uint64_t number;
    memcpy(&number, from, sizeof number);
    return CLEAT_LITTLE_ENDIAN(64, number);
}

static inline void cleat_store_8(uint8_t *to, uint64_t number) {
    number = CLEAT_LITTLE_ENDIAN(64, number);
    memcpy(to, &number, sizeof number);
}

#endif
