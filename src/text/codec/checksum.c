#include "text/codec/checksum.h"

#include <pthread.h>

#include "base/bytes.h"
#include "base/cpu.h"

/* Row n has the register after a byte and n zeros. */
static uint32_t slices[8][256];
static cleat_crc_skip skip;

static uint32_t run_portably(uint32_t crc, const uint8_t *bytes, size_t count) {
    for (; count >= 8; count -= 8, bytes += 8) {
        uint64_t word = cleat_load_8(bytes) ^ crc;
        crc = 0;
        for (unsigned i = 0; i < 8; i++)
            crc ^= slices[7 - i][word >> 8 * i & 0xFF];
    }
    for (size_t i = 0; i < count; i++)
        crc = crc >> 8 ^ slices[0][(crc ^ bytes[i]) & 0xFF];
    return crc;
}

static void make_tables(void) {
    static const uint8_t ZEROS[CLEAT_CRC_STREAM_BYTES];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (unsigned row = 0; row < 8; row++) {
            for (unsigned bit = 0; bit < 8; bit++)
                crc = crc >> 1 ^ (crc & 1 ? CLEAT_CRC_POLYNOMIAL : 0);
            slices[row][byte] = crc;
        }
    }
    for (unsigned bit = 0; bit < 32; bit++) {
        uint32_t *table = skip.of_byte[bit / 8];
        uint32_t skipped = run_portably(1u << bit, ZEROS, sizeof ZEROS);
        unsigned place = 1u << bit % 8;
        for (unsigned lower = 0; lower < place; lower++)
            table[place + lower] = table[lower] ^ skipped;
    }
}

uint32_t cleat_crc(uint32_t so_far, const void *bytes, size_t count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_tables);
#ifdef __x86_64__
    if (cleat_cpu_isa() >= CLEAT_ISA_AVX2)
        return ~cleat_crc_sse42(~so_far, bytes, count, &skip);
#endif
    return ~run_portably(~so_far, bytes, count);
}
