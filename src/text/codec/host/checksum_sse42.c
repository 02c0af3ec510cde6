#include <nmmintrin.h>

#include "base/bytes.h"
#include "text/codec/checksum.h"

enum { STREAM = CLEAT_CRC_STREAM_BYTES };

static uint32_t skip_stream(const cleat_crc_skip *skip, uint32_t crc) {
    return skip->of_byte[0][crc & 0xFF] ^ skip->of_byte[1][crc >> 8 & 0xFF] ^ skip->of_byte[2][crc >> 16 & 0xFF] ^
           skip->of_byte[3][crc >> 24];
}

uint32_t cleat_crc_sse42(uint32_t crc, const uint8_t *bytes, size_t count, const cleat_crc_skip *skip) {
    for (; count >= 3 * STREAM; count -= 3 * STREAM, bytes += 3 * STREAM) {
        uint64_t first = 0, second = 0, third = 0;
        for (size_t at = 0; at < STREAM; at += 8) {
            first = _mm_crc32_u64(first, cleat_load_8(bytes + at));
            second = _mm_crc32_u64(second, cleat_load_8(bytes + STREAM + at));
            third = _mm_crc32_u64(third, cleat_load_8(bytes + 2 * STREAM + at));
        }
        crc = skip_stream(skip, crc) ^ (uint32_t)first;
        crc = skip_stream(skip, crc) ^ (uint32_t)second;
        crc = skip_stream(skip, crc) ^ (uint32_t)third;
    }
    for (; count >= 8; count -= 8, bytes += 8)
        crc = (uint32_t)_mm_crc32_u64(crc, cleat_load_8(bytes));
    for (size_t i = 0; i < count; i++)
        crc = _mm_crc32_u8(crc, bytes[i]);
    return crc;
}
