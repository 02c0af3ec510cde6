#include "text/codec/frame.h"

#include <inttypes.h>

#include "base/error.h"
#include "text/codec/dictionary.h"

cleat_frame cleat_frame_start(uint64_t offset, uint64_t blocks_before, uint32_t first_number) {
    return (cleat_frame){offset, blocks_before, first_number, .bytes = CLEAT_HEADER_BYTES};
}

cleat_status cleat_frame_damage(const cleat_frame *frame, cleat_record record, const char *why) {
    uint64_t offset = frame->offset + record.offset;
    if (cleat_is_block(record.head))
        return cleat_fail(CLEAT_ERROR_DATA, "block %" PRIu64 ", at byte %" PRIu64 ", is damaged: %s",
                          frame->blocks_before + ((record.head.number - frame->first_number) & CLEAT_NUMBER_MASK),
                          offset, why);
    const char *name = cleat_is_dictionary(record.head)         ? "dictionary"
                       : cleat_is_closing(record.head)          ? "end mark"
                       : record.head.kind == CLEAT_RECORD_INDEX ? "index"
                                                                : "record";
    return cleat_fail(CLEAT_ERROR_DATA, "the %s at byte %" PRIu64 " is damaged: %s", name, offset, why);
}

cleat_status cleat_frame_unsound_block(const cleat_frame *frame, cleat_record block) {
    return cleat_frame_damage(frame, block, "its checksum, or its length, is wrong");
}

static bool has_room_for_block(const cleat_frame *frame) {
    return frame->blocks < CLEAT_FRAME_BLOCKS && frame->unpacked_bytes % CLEAT_BLOCK_BYTES == 0 && !frame->index_bytes;
}

static bool size_is_possible(const cleat_frame *frame, cleat_head head) {
    size_t payload_bytes = cleat_payload_bytes(head);
    switch (head.kind) {
    case CLEAT_RECORD_RAW:
        return payload_bytes == cleat_block_unpacked_bytes(head);
    case CLEAT_RECORD_CODED:
        return payload_bytes < cleat_block_unpacked_bytes(head) &&
               payload_bytes * 8 / 12 * CLEAT_TOKEN_BYTES >= cleat_block_unpacked_bytes(head);
    case CLEAT_RECORD_DICTIONARY:
        return payload_bytes <= cleat_stored_bytes(CLEAT_WIDE_TOKENS);
    case CLEAT_RECORD_SHARED:
        return true;
    case CLEAT_RECORD_INDEX:
        return payload_bytes == (size_t)frame->entries * CLEAT_HEAD_BYTES;
    default:
        return head.size == frame->unpacked_bytes;
    }
}

static bool may_come_next(const cleat_frame *frame, cleat_head head) {
    if (cleat_is_block(head))
        return has_room_for_block(frame) && (head.kind == CLEAT_RECORD_RAW || frame->has_dictionary);
    if (frame->awaits_block)
        return false;
    if (cleat_is_dictionary(head))
        return has_room_for_block(frame);
    bool lacks_index = frame->blocks > 1 && !frame->index_bytes;
    return lacks_index == (head.kind == CLEAT_RECORD_INDEX);
}

cleat_status cleat_frame_accept(cleat_frame *frame, cleat_head head) {
    cleat_record record = {head, frame->bytes};
    uint32_t number = (frame->first_number + frame->blocks) & CLEAT_NUMBER_MASK;
    if (head.kind < CLEAT_RECORD_RAW || head.kind > CLEAT_RECORD_MORE)
        return cleat_frame_damage(frame, record, "it is of no known kind");
    if (head.number != number)
        return cleat_fail(CLEAT_ERROR_DATA,
                          "block %" PRIu64 ", at byte %" PRIu64 ", is out of order, missing or damaged: "
                          "number %u stands where %u should",
                          frame->blocks_before + frame->blocks, frame->offset + frame->bytes, head.number, number);
    if (!may_come_next(frame, head))
        return cleat_frame_damage(frame, record, "it cannot come there, so records are missing or out of order");
    if (!size_is_possible(frame, head))
        return cleat_frame_damage(frame, record, "its size is impossible");

    frame->bytes += (uint32_t)cleat_record_bytes(head);
    frame->awaits_block = cleat_is_dictionary(head);
    frame->has_dictionary |= cleat_is_dictionary(head);
    frame->entries += cleat_is_block(head) || cleat_is_dictionary(head);
    if (cleat_is_block(head)) {
        frame->blocks++;
        frame->unpacked_bytes += (uint32_t)cleat_block_unpacked_bytes(head);
    }
    if (head.kind == CLEAT_RECORD_INDEX)
        frame->index_bytes = (uint32_t)cleat_record_bytes(head);
    return CLEAT_OK;
}

static cleat_status check_shared(uint32_t id, const cleat_pack_dictionary *shared) {
    if (!shared)
        return cleat_fail(CLEAT_ERROR_DATA, "the data needs the shared dictionary %08x, and none was given", id);
    if (shared->id != id)
        return cleat_fail(CLEAT_ERROR_DATA, "wrong dictionary: the data needs the shared dictionary %08x, not %08x", id,
                          shared->id);
    return CLEAT_OK;
}

cleat_status cleat_frame_dictionary(const cleat_frame *frame, cleat_record record, const uint8_t *bytes,
                                    const cleat_pack_dictionary *shared, cleat_pack_dictionary **owned,
                                    const cleat_pack_dictionary **dictionary) {
    *dictionary = NULL;
    if (!cleat_record_is_sound(bytes, 0))
        return cleat_frame_damage(frame, record, "its checksum is wrong");
    if (record.head.kind == CLEAT_RECORD_SHARED) {
        cleat_status status = check_shared(record.head.size, shared);
        *dictionary = status == CLEAT_OK ? shared : NULL;
        return status;
    }
    const uint8_t *stored = bytes + CLEAT_HEAD_BYTES;
    size_t stored_bytes = record.head.size;
    if (!*owned || (*owned)->stored_bytes != stored_bytes || memcmp((*owned)->stored, stored, stored_bytes) != 0) {
        cleat_pack_dictionary_close(*owned);
        cleat_status status = cleat_pack_dictionary_parse(stored, stored_bytes, owned);
        if (status != CLEAT_OK)
            return status == CLEAT_ERROR_DATA ? cleat_frame_damage(frame, record, cleat_last_error()) : status;
    }
    *dictionary = *owned;
    return CLEAT_OK;
}
