/* How much of a sort a device takes at once. These are guesses, since others may be using its memory: who gets
 * CLEAT_ERROR_MEMORY for a piece asks for a smaller one. */
#ifndef CLEAT_SORT_PIECES_ROOM_H
#define CLEAT_SORT_PIECES_ROOM_H

#include "runtime/device.h"

/* Bounds the runs of a sort, as the work of cutting them grows with the square of their number. */
enum { CLEAT_MOST_PIECES = 4096 };

/* False where the keys and payloads, with a second copy to work in, surely do not fit. */
bool cleat_device_may_hold(const cleat_device *device, size_t count, size_t key_bytes, size_t payload_bytes);

typedef struct cleat_piece_size {
    size_t keys, least_keys;
    cleat_pool *pool;
    bool has_shrunk;
} cleat_piece_size;

/* No more than `count`, but for the least size. */
cleat_piece_size cleat_piece_size_for(const cleat_device *device, size_t count, size_t key_bytes, size_t payload_bytes);

/* After a piece has ended with `status`: whether it is worth another try at the size that this leaves. */
bool cleat_piece_size_shrink(cleat_piece_size *size, cleat_status status);

#endif
