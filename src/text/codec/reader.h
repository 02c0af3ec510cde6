/* Reads packed data from its start, checks every rule, and sends the blocks to a back end in runs. */
#ifndef CLEAT_TEXT_CODEC_READER_H
#define CLEAT_TEXT_CODEC_READER_H

#include "text/codec/frame.h"
#include "text/codec/output.h"

/* It starts zeroed, but for the first three fields. */
typedef struct cleat_reader {
    cleat_engine *engine; /* NULL only adds up sizes: blocks are not checked, nor dictionaries read */
    const cleat_pack_dictionary *shared;
    cleat_output output;

    uint64_t offset, unpacked_bytes; /* of what has been taken */
    cleat_frame frame;               /* the open one, or else the latest */
    bool is_in_frame, awaits_frame;
    uint32_t heads_crc;
    const cleat_pack_dictionary *dictionary;
    cleat_pack_dictionary *owned;

    cleat_room run; /* the cleat_record of each block that has been taken and not yet unpacked */
    size_t run_count;
    const uint8_t *run_packed;
} cleat_reader;

/* Takes every header and record that is there whole, and sets `taken` to their bytes. Before it can take more it must
 * be offered the rest again, and `wanted` bytes in all, which is never much more than the largest record. */
cleat_status cleat_reader_take(cleat_reader *reader, const uint8_t *bytes, size_t count, size_t *taken, size_t *wanted);

/* The data ends with `rest`, which the reader did not take. */
cleat_status cleat_reader_finish(const cleat_reader *reader, const uint8_t *rest, size_t count);

void cleat_reader_destroy(cleat_reader *reader);

#endif
