/* Unpacks a range of a packed file. */
#include <inttypes.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "runtime/engine.h"
#include "text/codec/backend.h"
#include "text/codec/packed_file.h"

/* The last frame that starts at or before `offset`, which is therefore not empty. */
static size_t frame_holding(const cleat_packed_file *file, uint64_t offset) {
    size_t low = 0;
    for (size_t high = file->frame_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(file->extents[middle].unpacked_offset <= offset ? &low : &high) = middle;
    }
    return low;
}

/* The blocks that follow each other from `first` of the visited frame, at most `most` of them, with their
 * dictionary if any of them needs it. */
static cleat_status find_run(cleat_packed_file *file, size_t first, size_t most, cleat_unpack_run *run) {
    const cleat_record *records = file->records, *end = records + file->frame.entries;
    uint32_t number = (uint32_t)(file->frame.first_number + first) & CLEAT_NUMBER_MASK;
    *run = (cleat_unpack_run){.blocks = records + first};
    while (run->blocks->head.number != number || !cleat_is_block(run->blocks->head))
        run->blocks++;
    bool is_coded = false;
    for (; run->count < most && run->blocks + run->count < end && cleat_is_block(run->blocks[run->count].head);)
        is_coded |= run->blocks[run->count++].head.kind == CLEAT_RECORD_CODED;
    if (!is_coded)
        return CLEAT_OK;

    /* Most frames have one dictionary, at their start, and then there is no need to search. */
    const cleat_record *dictionary = run->blocks;
    if (run->blocks == records + first + 1 && cleat_is_dictionary(records->head))
        dictionary = records;
    while (!cleat_is_dictionary(dictionary->head))
        dictionary--;
    cleat_status status = cleat_packed_file_use(file, dictionary);
    run->dictionary = file->dictionary;
    return status;
}

/* Unpacks some of the range, from `start` of the visited frame, and sets `bytes` to how much. Whole blocks go straight
 * to their place, and a block that is wanted in part goes by way of the stage. */
static cleat_status read_some(cleat_engine *engine, cleat_packed_file *file, size_t start, uint8_t *to, size_t *bytes) {
    size_t skipped = start % CLEAT_BLOCK_BYTES;
    bool is_part = skipped || *bytes < CLEAT_BLOCK_BYTES;
    size_t most = is_part ? 1 : cleat_min(*bytes / CLEAT_BLOCK_BYTES, cleat_backend_run_blocks(engine));
    cleat_unpack_run run;
    cleat_status status = find_run(file, start / CLEAT_BLOCK_BYTES, most, &run);
    if (status == CLEAT_OK)
        status = cleat_packed_file_fetch(file, run.blocks, run.count);
    if (status == CLEAT_OK && is_part)
        status = cleat_room_ensure(&file->stage, CLEAT_BLOCK_BYTES);
    if (status != CLEAT_OK)
        return status;
    run.packed = file->fetched.bytes;
    run.to = is_part ? file->stage.bytes : to;
    size_t sound;
    if ((status = cleat_backend_unpack(engine, &run, &sound)) != CLEAT_OK)
        return status;
    if (sound < run.count)
        return cleat_frame_unsound_block(&file->frame, run.blocks[sound]);
    *bytes = cleat_min(*bytes, cleat_run_unpacked_bytes(&run) - skipped);
    if (is_part)
        memcpy(to, run.to + skipped, *bytes);
    return CLEAT_OK;
}

cleat_status cleat_packed_file_read(cleat_engine *engine, cleat_packed_file *file, uint64_t offset, void *to,
                                    size_t bytes) {
    if (!file || (!to && bytes))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the file, or the output, is NULL");
    if (offset > file->unpacked_bytes || bytes > file->unpacked_bytes - offset)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%zu bytes from %" PRIu64 " run past the end, which is at %" PRIu64,
                          bytes, offset, file->unpacked_bytes);
    cleat_status status = cleat_engine_resolve(&engine);
    for (size_t done = 0, some; status == CLEAT_OK && done < bytes; done += some) {
        some = bytes - done;
        status = cleat_packed_file_visit(file, frame_holding(file, offset + done));
        if (status == CLEAT_OK)
            status = read_some(engine, file, (size_t)(offset + done - file->visited->unpacked_offset),
                               (uint8_t *)to + done, &some);
    }
    return status;
}
