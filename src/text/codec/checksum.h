/* CRC-32C. It finds every flipped bit, processors have an instruction for it, and it is linear, so that a GPU can add
 * it up from parts. */
#ifndef CLEAT_TEXT_CODEC_CHECKSUM_H
#define CLEAT_TEXT_CODEC_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* With the lowest power in the highest bit, as the register has it. */
#define CLEAT_CRC_POLYNOMIAL 0x82F63B78u

/* The CRC of some bytes whose own is `so_far`, followed by these. That of no bytes is 0. */
uint32_t cleat_crc(uint32_t so_far, const void *bytes, size_t count);

/* Three streams of this length keep the instruction busy. */
enum { CLEAT_CRC_STREAM_BYTES = 512 };

/* For each of the register's four bytes, what it has become after so many zeros. */
typedef struct cleat_crc_skip {
    uint32_t of_byte[4][256];
} cleat_crc_skip;

/* Runs the bare register, with no inversion at either end. */
uint32_t cleat_crc_sse42(uint32_t crc, const uint8_t *bytes, size_t count, const cleat_crc_skip *skip);

#endif
