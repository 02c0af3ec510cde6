#include "text/codec/reader.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "text/codec/backend.h"
#include "text/codec/checksum.h"

void cleat_reader_destroy(cleat_reader *reader) {
    cleat_output_destroy(&reader->output);
    cleat_pack_dictionary_close(reader->owned);
    free(reader->run.bytes);
}

/* The blocks before a damaged one are still sent on. */
static cleat_status unpack_run(cleat_reader *reader, cleat_unpack_run *run) {
    size_t bytes = cleat_run_unpacked_bytes(run), sound = 0;
    cleat_status status = cleat_output_reserve(&reader->output, bytes, &run->to);
    if (status == CLEAT_OK)
        status = cleat_backend_unpack(reader->engine, run, &sound);
    if (status == CLEAT_OK)
        status = cleat_output_commit(&reader->output, run->to, cleat_min(bytes, sound * CLEAT_BLOCK_BYTES));
    if (status == CLEAT_OK && sound < run->count)
        status = cleat_frame_unsound_block(&reader->frame, run->blocks[sound]);
    return status;
}

static cleat_status flush(cleat_reader *reader) {
    const cleat_record *blocks = (const cleat_record *)reader->run.bytes;
    size_t count = reader->run_count;
    reader->run_count = 0;
    cleat_status status = CLEAT_OK;
    for (size_t done = 0; status == CLEAT_OK && done < count;) {
        cleat_unpack_run run = {reader->dictionary, blocks + done, count - done,
                                reader->run_packed + (blocks[done].offset - blocks->offset), NULL};
        if (!cleat_output_is_direct(&reader->output, cleat_run_unpacked_bytes(&run)))
            run.count = cleat_min(run.count, cleat_backend_run_blocks(reader->engine));
        status = unpack_run(reader, &run);
        done += run.count;
    }
    return status;
}

static cleat_status check_header(const cleat_reader *reader, const uint8_t *header, size_t count) {
    cleat_status status = cleat_header_check(header, count, CLEAT_PACKED_MAGIC, "packed data");
    if (status != CLEAT_OK && reader->offset)
        return cleat_fail(status, "after the frame that ends at byte %" PRIu64 ", %s", reader->offset,
                          cleat_last_error());
    return status;
}

static cleat_status take_header(cleat_reader *reader, const uint8_t *header) {
    const cleat_frame *last = &reader->frame;
    uint32_t number = reader->awaits_frame ? (last->first_number + last->blocks) & CLEAT_NUMBER_MASK : 0;
    reader->frame = cleat_frame_start(reader->offset, last->blocks_before + last->blocks, number);
    reader->is_in_frame = true;
    reader->heads_crc = 0;
    reader->dictionary = NULL;
    return check_header(reader, header, CLEAT_HEADER_BYTES);
}

static cleat_status take_block(cleat_reader *reader, cleat_record block, const uint8_t *bytes) {
    reader->unpacked_bytes += cleat_block_unpacked_bytes(block.head);
    if (!reader->engine)
        return CLEAT_OK;
    cleat_status status = cleat_room_ensure(&reader->run, (reader->run_count + 1) * sizeof block);
    if (status != CLEAT_OK)
        return status;
    if (!reader->run_count)
        reader->run_packed = bytes;
    ((cleat_record *)reader->run.bytes)[reader->run_count++] = block;
    return CLEAT_OK;
}

/* An index or an end. */
static cleat_status take_summary(cleat_reader *reader, cleat_record record, const uint8_t *bytes) {
    const cleat_frame *frame = &reader->frame;
    const uint8_t *payload = bytes + CLEAT_HEAD_BYTES;
    if (!cleat_record_is_sound(bytes, 0))
        return cleat_frame_damage(frame, record, "its checksum is wrong");
    bool agrees = record.head.kind == CLEAT_RECORD_INDEX
                      ? cleat_crc(0, payload, record.head.size) == reader->heads_crc
                      : cleat_load_4(payload) == frame->bytes && cleat_load_4(payload + 4) == frame->index_bytes;
    if (!agrees)
        return cleat_frame_damage(frame, record, "it does not agree with the blocks before it");
    reader->is_in_frame = !cleat_is_closing(record.head);
    reader->awaits_frame = record.head.kind == CLEAT_RECORD_MORE;
    return CLEAT_OK;
}

static cleat_status take_record(cleat_reader *reader, cleat_record record, const uint8_t *bytes) {
    cleat_status status = cleat_is_block(record.head) ? take_block(reader, record, bytes) : flush(reader);
    if (status != CLEAT_OK)
        return status;
    if (!cleat_is_block(record.head) && !cleat_is_dictionary(record.head))
        return take_summary(reader, record, bytes);
    reader->heads_crc = cleat_crc(reader->heads_crc, bytes, CLEAT_HEAD_BYTES);
    if (cleat_is_block(record.head) || !reader->engine)
        return CLEAT_OK;
    return cleat_frame_dictionary(&reader->frame, record, bytes, reader->shared, &reader->owned, &reader->dictionary);
}

/* Sets `wanted` to the bytes of the next header or record, as far as they are known, and takes it if it is whole. */
static cleat_status take_next(cleat_reader *reader, const uint8_t *bytes, size_t count, size_t *wanted) {
    *wanted = reader->is_in_frame ? CLEAT_HEAD_BYTES : CLEAT_HEADER_BYTES;
    if (count < *wanted)
        return CLEAT_OK;
    if (!reader->is_in_frame)
        return take_header(reader, bytes);
    cleat_record record = {cleat_head_load(bytes), reader->frame.bytes};
    cleat_frame after = reader->frame;
    cleat_status status = cleat_frame_accept(&after, record.head);
    if (status != CLEAT_OK || count < (*wanted = cleat_record_bytes(record.head)))
        return status;
    reader->frame = after;
    return take_record(reader, record, bytes);
}

cleat_status cleat_reader_take(cleat_reader *reader, const uint8_t *bytes, size_t count, size_t *taken,
                               size_t *wanted) {
    cleat_status status;
    for (*taken = 0; (status = take_next(reader, bytes, count, wanted)) == CLEAT_OK && *wanted <= count;) {
        bytes += *wanted;
        count -= *wanted;
        *taken += *wanted;
        reader->offset += *wanted;
    }
    if (status == CLEAT_OK)
        return flush(reader);

    /* Damage to an earlier block is the likelier cause, and the one to name. */
    cleat_failure later;
    cleat_failure_save(&later, status);
    status = flush(reader);
    return status == CLEAT_OK ? cleat_failure_raise(&later) : status;
}

cleat_status cleat_reader_finish(const cleat_reader *reader, const uint8_t *rest, size_t count) {
    if (reader->is_in_frame || (reader->awaits_frame && !count))
        return cleat_fail(CLEAT_ERROR_DATA,
                          "the packed data is cut short, or damaged: it stops at byte %" PRIu64 ", after %" PRIu64
                          " whole blocks, without its end mark",
                          reader->offset + count, reader->frame.blocks_before + reader->frame.blocks);
    return count || !reader->offset ? check_header(reader, rest, count) : CLEAT_OK;
}
