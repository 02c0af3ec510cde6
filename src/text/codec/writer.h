/* Puts frames around runs of blocks: headers, dictionaries, indexes and ends. */
#ifndef CLEAT_TEXT_CODEC_WRITER_H
#define CLEAT_TEXT_CODEC_WRITER_H

#include "text/codec/dictionary.h"
#include "text/codec/output.h"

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

/* Comes before anything that is not the end. Opens a frame if none has room, and sets `is_new` if it did: no dictionary
 * is in force then. Sets `room_bytes` to how much more the frame can unpack to. */
cleat_status cleat_writer_make_room(cleat_writer *writer, bool *is_new, size_t *room_bytes);

/* At least one block must follow. */
cleat_status cleat_writer_dictionary(cleat_writer *writer, const cleat_pack_dictionary *dictionary, bool is_shared);

/* Packs blocks that the frame has room for. Only the last of the input may be short. */
cleat_status cleat_writer_blocks(cleat_writer *writer, cleat_engine *engine, const cleat_pack_dictionary *dictionary,
                                 const uint8_t *data, size_t bytes);

/* Enters in the index a record that did not go through `output`, such as one that a kernel wrote. */
cleat_status cleat_writer_note(cleat_writer *writer, const uint8_t head[CLEAT_HEAD_BYTES]);

cleat_status cleat_writer_finish(cleat_writer *writer);

#endif
