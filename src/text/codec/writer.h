/* Puts frames around runs of blocks: headers, dictionaries, indexes and ends. */
#ifndef CLEAT_TEXT_CODEC_WRITER_H
#define CLEAT_TEXT_CODEC_WRITER_H

#include "text/codec/output.h"
#include "text/codec/plan.h"

typedef struct cleat_writer {
    cleat_output output;
    uint64_t blocks;      /* so far, and so the next one's number */
    size_t frame_blocks;  /* of every frame but the last; a power of two */
    uint32_t frame_bytes; /* 0 while no frame is open */
    uint32_t unpacked_bytes;
    cleat_room heads; /* of the open frame */
    size_t head_count;
} cleat_writer;

size_t cleat_frame_blocks(void);

cleat_writer cleat_writer_start(cleat_output output);
void cleat_writer_destroy(cleat_writer *writer);

/* Plans the next part of `data`, which is whole windows or the end of the input, and writes what comes before the
 * part's blocks: the border of a frame, and a dictionary. The blocks must follow. */
cleat_status cleat_writer_open_part(cleat_writer *writer, cleat_plan *plan, const uint8_t *data, size_t bytes,
                                    unsigned threads, cleat_part *part);

/* Packs a part's blocks. Only the last of the input may be short. */
cleat_status cleat_writer_blocks(cleat_writer *writer, cleat_engine *engine, const cleat_pack_dictionary *dictionary,
                                 const uint8_t *data, size_t bytes);

/* Enters in the index a record that did not go through `output`, such as one that a kernel wrote. */
cleat_status cleat_writer_note(cleat_writer *writer, const uint8_t head[CLEAT_HEAD_BYTES]);

cleat_status cleat_writer_finish(cleat_writer *writer);

#endif
