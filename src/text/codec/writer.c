#include "text/codec/writer.h"

#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/tuning.h"
#include "text/codec/backend.h"

size_t cleat_frame_blocks(void) {
    unsigned blocks = CLEAT_FRAME_BLOCKS;
    cleat_tune_power("codec.frame_blocks", &blocks, 1, CLEAT_FRAME_BLOCKS);
    return blocks;
}

cleat_writer cleat_writer_start(cleat_output output) {
    return (cleat_writer){.output = output, .frame_blocks = cleat_frame_blocks()};
}

void cleat_writer_destroy(cleat_writer *writer) {
    cleat_output_destroy(&writer->output);
    free(writer->heads.bytes);
}

cleat_status cleat_writer_note(cleat_writer *writer, const uint8_t head[CLEAT_HEAD_BYTES]) {
    size_t heads_bytes = (writer->head_count + 1) * CLEAT_HEAD_BYTES;
    cleat_status status =
        heads_bytes > writer->heads.capacity ? cleat_room_ensure(&writer->heads, heads_bytes) : CLEAT_OK;
    if (status != CLEAT_OK)
        return status;
    memcpy(writer->heads.bytes + writer->head_count++ * CLEAT_HEAD_BYTES, head, CLEAT_HEAD_BYTES);
    cleat_head noted = cleat_head_load(head);
    writer->frame_bytes += (uint32_t)cleat_record_bytes(noted);
    if (cleat_is_block(noted)) {
        writer->blocks++;
        writer->unpacked_bytes += (uint32_t)cleat_block_unpacked_bytes(noted);
    }
    return CLEAT_OK;
}

static cleat_status commit_records(cleat_writer *writer, const uint8_t *records, size_t bytes) {
    cleat_status status = CLEAT_OK;
    for (size_t at = 0; status == CLEAT_OK && at < bytes; at += cleat_record_bytes(cleat_head_load(records + at)))
        status = cleat_writer_note(writer, records + at);
    return status == CLEAT_OK ? cleat_output_commit(&writer->output, records, bytes) : status;
}

static cleat_status open_frame(cleat_writer *writer) {
    uint8_t *header;
    cleat_status status = cleat_output_reserve(&writer->output, CLEAT_HEADER_BYTES, &header);
    if (status != CLEAT_OK)
        return status;
    cleat_header_store(header, CLEAT_PACKED_MAGIC);
    writer->frame_bytes = CLEAT_HEADER_BYTES;
    return cleat_output_commit(&writer->output, header, CLEAT_HEADER_BYTES);
}

static cleat_status close_frame(cleat_writer *writer, uint32_t kind) {
    size_t heads_bytes = writer->head_count * CLEAT_HEAD_BYTES;
    size_t index_bytes = writer->unpacked_bytes > CLEAT_BLOCK_BYTES ? cleat_record_bytes_for(heads_bytes) : 0;
    uint8_t *index;
    cleat_status status = cleat_output_reserve(&writer->output, index_bytes + CLEAT_END_BYTES, &index);
    if (status != CLEAT_OK)
        return status;
    if (index_bytes) {
        memcpy(index + CLEAT_HEAD_BYTES, writer->heads.bytes, heads_bytes);
        cleat_record_seal(index, CLEAT_RECORD_INDEX, writer->blocks, (uint32_t)heads_bytes, 0);
    }
    uint8_t *end = index + index_bytes;
    cleat_store_4(end + CLEAT_HEAD_BYTES, (uint32_t)(writer->frame_bytes + index_bytes + CLEAT_END_BYTES));
    cleat_store_4(end + CLEAT_HEAD_BYTES + 4, (uint32_t)index_bytes);
    cleat_record_seal(end, kind, writer->blocks, writer->unpacked_bytes, 0);
    writer->frame_bytes = writer->unpacked_bytes = 0;
    writer->head_count = 0;
    return cleat_output_commit(&writer->output, index, index_bytes + CLEAT_END_BYTES);
}

static cleat_status write_dictionary(cleat_writer *writer, const cleat_pack_dictionary *dictionary, bool is_shared) {
    size_t bytes = cleat_pack_dictionary_record(dictionary, is_shared, 0, NULL);
    uint8_t *record;
    cleat_status status = cleat_output_reserve(&writer->output, bytes, &record);
    if (status != CLEAT_OK)
        return status;
    cleat_pack_dictionary_record(dictionary, is_shared, writer->blocks, record);
    return commit_records(writer, record, bytes);
}

cleat_status cleat_writer_open_part(cleat_writer *writer, cleat_plan *plan, const uint8_t *data, size_t bytes,
                                    unsigned threads, cleat_part *part) {
    size_t most_bytes = writer->frame_blocks * CLEAT_BLOCK_BYTES;
    *part = (cleat_part){0};
    cleat_status status = writer->unpacked_bytes == most_bytes ? close_frame(writer, CLEAT_RECORD_MORE) : CLEAT_OK;
    if (status == CLEAT_OK && writer->frame_bytes == 0) {
        plan->is_stated = false;
        status = open_frame(writer);
    }
    /* A frame is a whole number of windows, or divides one, so its room also tells where the window ends. */
    size_t room_bytes = most_bytes - writer->unpacked_bytes;
    if (cleat_plan_trains(plan))
        room_bytes = (room_bytes - 1) % CLEAT_WINDOW_BYTES + 1;
    if (status == CLEAT_OK)
        status = cleat_plan_next(plan, data, cleat_min(bytes, room_bytes), threads, part);
    if (status == CLEAT_OK && part->needs_record)
        status = write_dictionary(writer, part->dictionary, part->is_shared);
    return status;
}

cleat_status cleat_writer_blocks(cleat_writer *writer, cleat_engine *engine, const cleat_pack_dictionary *dictionary,
                                 const uint8_t *data, size_t bytes) {
    cleat_status status = CLEAT_OK;
    while (status == CLEAT_OK && bytes) {
        cleat_pack_run run = {dictionary, data, bytes, writer->blocks, NULL};
        if (!cleat_output_is_direct(&writer->output, cleat_blocks_bound(bytes)))
            run.bytes = cleat_min(bytes, cleat_backend_run_blocks(engine) * CLEAT_BLOCK_BYTES);
        size_t written = 0;
        status = cleat_output_reserve(&writer->output, cleat_blocks_bound(run.bytes), &run.to);
        if (status == CLEAT_OK)
            status = cleat_backend_pack(engine, &run, &written);
        if (status == CLEAT_OK)
            status = commit_records(writer, run.to, written);
        data += run.bytes;
        bytes -= run.bytes;
    }
    return status;
}

cleat_status cleat_writer_finish(cleat_writer *writer) {
    cleat_status status = writer->frame_bytes ? CLEAT_OK : open_frame(writer);
    return status == CLEAT_OK ? close_frame(writer, CLEAT_RECORD_END) : status;
}
