/* Packed data that is read from its end, by way of its indexes. It need not be in host memory. */
#ifndef CLEAT_TEXT_CODEC_PACKED_FILE_H
#define CLEAT_TEXT_CODEC_PACKED_FILE_H

#include "text/codec/frame.h"
#include "text/codec/output.h"

/* What a frame's last record says, and where that puts the frame. */
typedef struct cleat_extent {
    uint64_t offset, unpacked_offset, blocks_before;
    uint32_t bytes, index_bytes, first_number;
    cleat_head end;
} cleat_extent;

struct cleat_packed_file {
    cleat_accessor source;
    const cleat_pack_dictionary *shared;
    cleat_extent *extents; /* in order */
    size_t frame_count;
    uint64_t unpacked_bytes;

    /* The frame that was last visited; `visited` is NULL if none. Its `entries` records are blocks and dictionaries,
     * whose heads have passed cleat_frame_accept, but are not yet known to be those in the data. */
    const cleat_extent *visited;
    cleat_frame frame;
    cleat_record *records;

    cleat_pack_dictionary *owned;
    uint64_t dictionary_offset; /* of the record that `dictionary` came from */
    const cleat_pack_dictionary *dictionary;
    cleat_room fetched, stage;
};

/* Reads and checks a frame's index, unless that frame was the last visited. */
cleat_status cleat_packed_file_visit(cleat_packed_file *file, size_t frame_index);

/* Reads consecutive records of the visited frame into `fetched`, and compares their heads with the index. */
cleat_status cleat_packed_file_fetch(cleat_packed_file *file, const cleat_record *records, size_t count);

/* Sets `dictionary` to what a record of the visited frame holds or names. */
cleat_status cleat_packed_file_use(cleat_packed_file *file, const cleat_record *record);

#endif
