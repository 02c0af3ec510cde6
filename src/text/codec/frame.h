/* The rules for which record may come next in a frame. Whoever reads heads, from the data or from an index, passes each
 * through here before trusting its size. */
#ifndef CLEAT_TEXT_CODEC_FRAME_H
#define CLEAT_TEXT_CODEC_FRAME_H

#include "text/codec/format.h"

/* A frame as far as it has been read. */
typedef struct cleat_frame {
    uint64_t offset, blocks_before; /* in all the data, for messages */
    uint32_t first_number;

    uint32_t bytes, unpacked_bytes, blocks;
    uint32_t entries, index_bytes; /* the heads that its index must have; the index record, once it has come */
    bool has_dictionary, awaits_block;
} cleat_frame;

/* A frame whose header has been read. */
cleat_frame cleat_frame_start(uint64_t offset, uint64_t blocks_before, uint32_t first_number);

/* Moves past the record with this head, unless it cannot come next. */
cleat_status cleat_frame_accept(cleat_frame *frame, cleat_head head);

/* Fails with a message that names a record of the frame, and `why`. */
cleat_status cleat_frame_damage(const cleat_frame *frame, cleat_record record, const char *why);

/* The same, for the block that a back end found unsound. */
cleat_status cleat_frame_unsound_block(const cleat_frame *frame, cleat_record block);

/* The dictionary that a whole `dictionary` or `shared` record stands for. `*owned` is closed, and set to one that the
 * record holds; it is kept instead if it is the same. */
cleat_status cleat_frame_dictionary(const cleat_frame *frame, cleat_record record, const uint8_t *bytes,
                                    const cleat_pack_dictionary *shared, cleat_pack_dictionary **owned,
                                    const cleat_pack_dictionary **dictionary);

#endif
