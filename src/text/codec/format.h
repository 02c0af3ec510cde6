/* Headers and records, one at a time, as docs/format.md lays them out. */
#ifndef CLEAT_TEXT_CODEC_FORMAT_H
#define CLEAT_TEXT_CODEC_FORMAT_H

#include <stdbool.h>

#include <cleat/codec.h>

#include "base/bytes.h"
#include "text/codec/layout.h"

typedef struct cleat_head {
    uint32_t checksum, kind, number, size;
} cleat_head;

/* A head, and where in its frame the record starts. */
typedef struct cleat_record {
    cleat_head head;
    uint32_t offset;
} cleat_record;

static inline cleat_head cleat_head_load(const uint8_t *record) {
    return (cleat_head){cleat_load_4(record), record[4], cleat_load_4(record + 4) >> 8, cleat_load_4(record + 8)};
}

static inline bool cleat_is_block(cleat_head head) {
    return head.kind == CLEAT_RECORD_RAW || head.kind == CLEAT_RECORD_CODED;
}

static inline bool cleat_is_dictionary(cleat_head head) {
    return head.kind == CLEAT_RECORD_DICTIONARY || head.kind == CLEAT_RECORD_SHARED;
}

static inline bool cleat_is_closing(cleat_head head) {
    return head.kind == CLEAT_RECORD_END || head.kind == CLEAT_RECORD_MORE;
}

/* The `size` of a block's head, and back. */
static inline uint32_t cleat_block_size(size_t unpacked_bytes, size_t payload_bytes) {
    return (uint32_t)((unpacked_bytes - 1) | (payload_bytes - 1) << 16);
}

static inline size_t cleat_block_unpacked_bytes(cleat_head head) {
    return (head.size & 0xFFFF) + 1;
}

static inline size_t cleat_payload_bytes(cleat_head head) {
    if (cleat_is_block(head))
        return (head.size >> 16) + 1;
    if (cleat_is_closing(head))
        return CLEAT_END_BYTES - CLEAT_HEAD_BYTES;
    return head.kind == CLEAT_RECORD_SHARED ? 0 : head.size;
}

/* A whole record with a payload of this size. */
static inline size_t cleat_record_bytes_for(size_t payload_bytes) {
    return CLEAT_HEAD_BYTES + (payload_bytes + 3) / 4 * 4;
}

static inline size_t cleat_record_bytes(cleat_head head) {
    return cleat_record_bytes_for(cleat_payload_bytes(head));
}

/* The most that the blocks of so many bytes take. */
static inline size_t cleat_blocks_bound(size_t bytes) {
    size_t rest = bytes % CLEAT_BLOCK_BYTES;
    return bytes / CLEAT_BLOCK_BYTES * cleat_record_bytes_for(CLEAT_BLOCK_BYTES) +
           (rest ? cleat_record_bytes_for(rest) : 0);
}

/* Completes a record whose payload is in place, and returns its bytes. `id` is that of the dictionary of a coded
 * block, and for any other record is ignored. */
size_t cleat_record_seal(uint8_t *record, uint32_t kind, uint64_t number, uint32_t size, uint32_t id);

/* Whether a whole record has the right checksum. */
bool cleat_record_is_sound(const uint8_t *record, uint32_t id);

void cleat_header_store(uint8_t *to, const char *magic);

/* `bytes` may be fewer than a header has. `name` is what the message calls the thing, such as "packed data". */
cleat_status cleat_header_check(const uint8_t *header, size_t bytes, const char *magic, const char *name);

#endif
