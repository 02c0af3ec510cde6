/* The unit of work for a back end: a run of consecutive blocks in one frame that share a dictionary. Every block but
 * the last is full. A back end knows nothing else of frames. */
#ifndef CLEAT_TEXT_CODEC_RUN_H
#define CLEAT_TEXT_CODEC_RUN_H

#include "text/codec/dictionary.h"

typedef struct cleat_pack_run {
    const cleat_pack_dictionary *dictionary; /* NULL makes every block raw */
    const uint8_t *data;
    size_t bytes; /* at least 1 */
    uint64_t first_number;
    uint8_t *to; /* receives the blocks' records, and has room for cleat_blocks_bound(bytes) */
} cleat_pack_run;

/* The heads have passed cleat_frame_accept, and are those in `packed`. Nothing else about the blocks is known. */
typedef struct cleat_unpack_run {
    const cleat_pack_dictionary *dictionary; /* NULL only if every block is raw */
    const cleat_record *blocks;
    size_t count;          /* at least 1 */
    const uint8_t *packed; /* their records, from the first one's head */
    uint8_t *to;           /* has room for exactly cleat_run_unpacked_bytes */
} cleat_unpack_run;

static inline size_t cleat_run_packed_bytes(const cleat_unpack_run *run) {
    const cleat_record *last = &run->blocks[run->count - 1];
    return last->offset - run->blocks->offset + cleat_record_bytes(last->head);
}

static inline size_t cleat_run_unpacked_bytes(const cleat_unpack_run *run) {
    return (run->count - 1) * CLEAT_BLOCK_BYTES + cleat_block_unpacked_bytes(run->blocks[run->count - 1].head);
}

#endif
