#include "text/codec/format.h"

#include "base/arithmetic.h"
#include "base/error.h"
#include "text/codec/checksum.h"

enum { MAGIC_BYTES = CLEAT_HEADER_BYTES - 1, CHECKSUM_BYTES = 4 };

static uint32_t checksum_of(const uint8_t *record, uint32_t id) {
    cleat_head head = cleat_head_load(record);
    uint32_t crc = cleat_crc(0, record + CHECKSUM_BYTES, cleat_record_bytes(head) - CHECKSUM_BYTES);
    return head.kind == CLEAT_RECORD_CODED ? crc ^ id : crc;
}

size_t cleat_record_seal(uint8_t *record, uint32_t kind, uint64_t number, uint32_t size, uint32_t id) {
    size_t payload_bytes = cleat_payload_bytes((cleat_head){.kind = kind, .size = size});
    size_t bytes = cleat_record_bytes_for(payload_bytes);
    memset(record + CLEAT_HEAD_BYTES + payload_bytes, 0, bytes - CLEAT_HEAD_BYTES - payload_bytes);
    cleat_store_4(record + 4, kind | (uint32_t)(number & CLEAT_NUMBER_MASK) << 8);
    cleat_store_4(record + 8, size);
    cleat_store_4(record, checksum_of(record, id));
    return bytes;
}

bool cleat_record_is_sound(const uint8_t *record, uint32_t id) {
    return cleat_load_4(record) == checksum_of(record, id);
}

void cleat_header_store(uint8_t *to, const char *magic) {
    memcpy(to, magic, MAGIC_BYTES);
    to[MAGIC_BYTES] = CLEAT_FORMAT_VERSION;
}

cleat_status cleat_header_check(const uint8_t *header, size_t bytes, const char *magic, const char *name) {
    if (bytes == 0)
        return cleat_fail(CLEAT_ERROR_DATA, "this is not %s: it is empty, or cut short", name);
    if (memcmp(header, magic, cleat_min(bytes, MAGIC_BYTES)) != 0)
        return cleat_fail(CLEAT_ERROR_DATA, "this is not %s, or its first bytes are damaged", name);
    if (bytes < CLEAT_HEADER_BYTES)
        return cleat_fail(CLEAT_ERROR_DATA, "this is %s that is cut short within its header", name);
    if (header[MAGIC_BYTES] != CLEAT_FORMAT_VERSION)
        return cleat_fail(CLEAT_ERROR_DATA, "this is %s of version %u: it needs a newer Cleat than %s, or is damaged",
                          name, header[MAGIC_BYTES], CLEAT_VERSION);
    return CLEAT_OK;
}
