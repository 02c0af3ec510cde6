#include "text/codec/packed_file.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/accessor.h"
#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"

enum { MOST_INDEX_BYTES = CLEAT_HEAD_BYTES * (1 + 2 * CLEAT_FRAME_BLOCKS), MOST_UNINDEXED_RECORDS = 2 };

static cleat_status read_at(const cleat_packed_file *file, uint64_t offset, void *to, size_t bytes) {
    return cleat_accessor_read_range(&file->source, (size_t)offset, to, bytes);
}

static cleat_status check_header_at(const cleat_packed_file *file, uint64_t offset, size_t bytes_left) {
    uint8_t header[CLEAT_HEADER_BYTES];
    size_t count = cleat_min(bytes_left, sizeof header);
    cleat_status status = read_at(file, offset, header, count);
    if (status == CLEAT_OK)
        status = cleat_header_check(header, count, CLEAT_PACKED_MAGIC, "packed data");
    if (status == CLEAT_ERROR_DATA && offset)
        return cleat_fail(status, "at byte %" PRIu64 ", %s", offset, cleat_last_error());
    return status;
}

static uint32_t blocks_of(const cleat_extent *extent) {
    return (uint32_t)cleat_divide_up(extent->end.size, CLEAT_BLOCK_BYTES);
}

static cleat_status no_end_mark(size_t end) {
    return cleat_fail(CLEAT_ERROR_DATA, "the packed data is cut short, or damaged: it has no end mark before byte %zu",
                      end);
}

/* Of the frame that stops at `end`. */
static cleat_status read_extent(const cleat_packed_file *file, size_t end, cleat_extent *extent) {
    uint8_t record[CLEAT_END_BYTES];
    if (end < CLEAT_HEADER_BYTES + sizeof record)
        return no_end_mark(end);
    cleat_status status = read_at(file, end - sizeof record, record, sizeof record);
    if (status != CLEAT_OK)
        return status;
    *extent = (cleat_extent){.end = cleat_head_load(record),
                             .bytes = cleat_load_4(record + CLEAT_HEAD_BYTES),
                             .index_bytes = cleat_load_4(record + CLEAT_HEAD_BYTES + 4)};
    if (!cleat_is_closing(extent->end) || !cleat_record_is_sound(record, 0))
        return no_end_mark(end);
    if (extent->bytes > end || extent->index_bytes > MOST_INDEX_BYTES ||
        extent->bytes < CLEAT_HEADER_BYTES + extent->index_bytes + sizeof record ||
        blocks_of(extent) > CLEAT_FRAME_BLOCKS || extent->end.size / 11 >= extent->bytes)
        return cleat_fail(CLEAT_ERROR_DATA, "the frame before byte %zu is damaged, or parts of it are missing", end);
    extent->offset = end - extent->bytes;
    extent->first_number = (extent->end.number - blocks_of(extent)) & CLEAT_NUMBER_MASK;
    return extent->offset ? check_header_at(file, extent->offset, extent->bytes) : CLEAT_OK;
}

static cleat_status find_frames(cleat_packed_file *file, size_t end) {
    cleat_room found = {0};
    cleat_status status = CLEAT_OK;
    while (status == CLEAT_OK && end) {
        cleat_extent extent;
        status = read_extent(file, end, &extent);
        if (status == CLEAT_OK)
            status = cleat_room_ensure(&found, (file->frame_count + 1) * sizeof extent);
        if (status == CLEAT_OK) {
            file->extents = (cleat_extent *)found.bytes;
            file->extents[file->frame_count++] = extent;
            end -= extent.bytes;
        }
    }
    for (size_t low = 0, high = file->frame_count; low + 1 < high--; low++) {
        cleat_extent swapped = file->extents[low];
        file->extents[low] = file->extents[high];
        file->extents[high] = swapped;
    }
    return status;
}

static cleat_status link_frames(cleat_packed_file *file, size_t bytes) {
    uint64_t blocks = 0;
    uint32_t number = 0;
    bool awaits_frame = false;
    for (cleat_extent *extent = file->extents; extent < file->extents + file->frame_count; extent++) {
        if (extent->first_number != number)
            return cleat_fail(CLEAT_ERROR_DATA, "the frame at byte %" PRIu64 " is out of order, or one is missing",
                              extent->offset);
        extent->blocks_before = blocks;
        extent->unpacked_offset = file->unpacked_bytes;
        blocks += blocks_of(extent);
        file->unpacked_bytes += extent->end.size;
        awaits_frame = extent->end.kind == CLEAT_RECORD_MORE;
        number = awaits_frame ? extent->end.number : 0;
    }
    return awaits_frame ? no_end_mark(bytes) : CLEAT_OK;
}

cleat_status cleat_packed_file_open(const cleat_accessor *source, size_t bytes, const cleat_pack_dictionary *shared,
                                    cleat_packed_file **file) {
    if (file)
        *file = NULL;
    if (!file || !source || !source->read)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the source, or the place for the file, is NULL");
    cleat_packed_file *opened = cleat_allocate(sizeof *opened);
    if (!opened)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a packed file");
    *opened = (cleat_packed_file){.source = *source, .shared = shared};
    cleat_status status = check_header_at(opened, 0, bytes);
    if (status == CLEAT_OK)
        status = find_frames(opened, bytes);
    if (status == CLEAT_OK)
        status = link_frames(opened, bytes);
    if (status == CLEAT_OK)
        *file = opened;
    else
        cleat_packed_file_close(opened);
    return status;
}

void cleat_packed_file_close(cleat_packed_file *file) {
    if (!file)
        return;
    cleat_pack_dictionary_close(file->owned);
    free(file->extents);
    free(file->records);
    free(file->fetched.bytes);
    free(file->stage.bytes);
    free(file);
}

uint64_t cleat_packed_file_size(const cleat_packed_file *file) {
    return file ? file->unpacked_bytes : 0;
}

static cleat_status enter_record(cleat_packed_file *file, const uint8_t *head) {
    cleat_record record = {cleat_head_load(head), file->frame.bytes};
    if (!cleat_is_block(record.head) && !cleat_is_dictionary(record.head))
        return cleat_frame_damage(&file->frame, record, "it stands where a block or a dictionary should");
    file->records[file->frame.entries] = record;
    return cleat_frame_accept(&file->frame, record.head);
}

static cleat_status read_index(cleat_packed_file *file, const cleat_extent *extent) {
    size_t bytes = extent->index_bytes;
    cleat_record index = {{.kind = CLEAT_RECORD_INDEX}, extent->bytes - CLEAT_END_BYTES - extent->index_bytes};
    cleat_status status = cleat_room_ensure(&file->fetched, bytes);
    if (status == CLEAT_OK)
        status = read_at(file, extent->offset + index.offset, file->fetched.bytes, bytes);
    if (status != CLEAT_OK)
        return status;
    const uint8_t *heads = file->fetched.bytes;
    if (bytes % CLEAT_HEAD_BYTES || cleat_head_load(heads).kind != CLEAT_RECORD_INDEX ||
        cleat_head_load(heads).size != bytes - CLEAT_HEAD_BYTES || !cleat_record_is_sound(heads, 0))
        return cleat_frame_damage(&file->frame, index, "its checksum is wrong");
    for (size_t at = CLEAT_HEAD_BYTES; status == CLEAT_OK && at < bytes; at += CLEAT_HEAD_BYTES)
        status = enter_record(file, heads + at);
    return status == CLEAT_OK ? cleat_frame_accept(&file->frame, cleat_head_load(heads)) : status;
}

static cleat_status read_heads(cleat_packed_file *file, const cleat_extent *extent) {
    cleat_status status = CLEAT_OK;
    while (status == CLEAT_OK && file->frame.entries < MOST_UNINDEXED_RECORDS &&
           file->frame.bytes < extent->bytes - CLEAT_END_BYTES) {
        uint8_t head[CLEAT_HEAD_BYTES];
        status = read_at(file, extent->offset + file->frame.bytes, head, sizeof head);
        if (status == CLEAT_OK)
            status = enter_record(file, head);
    }
    return status;
}

cleat_status cleat_packed_file_visit(cleat_packed_file *file, size_t frame_index) {
    const cleat_extent *extent = &file->extents[frame_index];
    if (file->visited == extent)
        return CLEAT_OK;
    file->visited = NULL;
    file->frame = cleat_frame_start(extent->offset, extent->blocks_before, extent->first_number);
    free(file->records);
    size_t most_records = cleat_max(extent->index_bytes / CLEAT_HEAD_BYTES, MOST_UNINDEXED_RECORDS);
    if (!(file->records = cleat_allocate(most_records * sizeof *file->records)))
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for an index");
    cleat_status status = extent->index_bytes ? read_index(file, extent) : read_heads(file, extent);
    if (status != CLEAT_OK)
        return status;
    if (file->frame.bytes != extent->bytes - CLEAT_END_BYTES)
        return cleat_fail(CLEAT_ERROR_DATA, "the frame at byte %" PRIu64 " is damaged: its records do not fill it",
                          extent->offset);
    if ((status = cleat_frame_accept(&file->frame, extent->end)) == CLEAT_OK)
        file->visited = extent;
    return status;
}

cleat_status cleat_packed_file_fetch(cleat_packed_file *file, const cleat_record *records, size_t count) {
    size_t bytes = records[count - 1].offset - records->offset + cleat_record_bytes(records[count - 1].head);
    cleat_status status = cleat_room_ensure(&file->fetched, bytes);
    if (status == CLEAT_OK)
        status = read_at(file, file->frame.offset + records->offset, file->fetched.bytes, bytes);
    for (size_t i = 0; status == CLEAT_OK && i < count; i++) {
        cleat_head found = cleat_head_load(file->fetched.bytes + (records[i].offset - records->offset));
        if (memcmp(&found, &records[i].head, sizeof found) != 0)
            status = cleat_frame_damage(&file->frame, records[i],
                                        "it is not the one that the index lists, and may be out of order");
    }
    return status;
}

cleat_status cleat_packed_file_use(cleat_packed_file *file, const cleat_record *record) {
    uint64_t offset = file->frame.offset + record->offset;
    if (file->dictionary && file->dictionary_offset == offset)
        return CLEAT_OK;
    cleat_status status = cleat_packed_file_fetch(file, record, 1);
    if (status != CLEAT_OK)
        return status;
    file->dictionary_offset = offset;
    return cleat_frame_dictionary(&file->frame, *record, file->fetched.bytes, file->shared, &file->owned,
                                  &file->dictionary);
}

static void count_record(cleat_packed_info *info, cleat_head head) {
    info->blocks += cleat_is_block(head);
    info->raw_blocks += head.kind == CLEAT_RECORD_RAW;
    if (head.kind == CLEAT_RECORD_DICTIONARY) {
        info->dictionaries++;
        info->dictionary_bytes += cleat_record_bytes(head);
    }
    if (head.kind == CLEAT_RECORD_SHARED && info->shared_dictionaries++ == 0)
        info->shared_id = head.size;
}

cleat_status cleat_packed_file_info(cleat_packed_file *file, cleat_packed_info *info) {
    if (!file || !info)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the file, or the place for the info, is NULL");
    *info = (cleat_packed_info){.frames = file->frame_count, .version = CLEAT_FORMAT_VERSION};
    for (size_t frame = 0; frame < file->frame_count; frame++) {
        cleat_status status = cleat_packed_file_visit(file, frame);
        if (status != CLEAT_OK)
            return status;
        for (size_t i = 0; i < file->frame.entries; i++)
            count_record(info, file->records[i].head);
    }
    return CLEAT_OK;
}
