#include "sort/pieces/room.h"

#include "base/arithmetic.h"
#include "base/error.h"
#include "runtime/pool.h"

enum {
    LEAST_PIECE_KEYS = 1024,
    /* A piece of this size keeps the bus as busy as a larger one, which would take longer to allocate. */
    AMPLE_PIECE_BYTES = 256 << 20,
    AMPLE_PIECES = 256
};

static size_t most_keys(const cleat_device *device, size_t key_bytes, size_t payload_bytes) {
    const cleat_traits *traits = &device->traits;
    size_t room = cleat_min(cleat_pool_limit(device->memory), traits->memory_bytes);
    return cleat_min(room / 2 / (key_bytes + payload_bytes),
                     traits->max_allocation_bytes / cleat_max(key_bytes, payload_bytes));
}

bool cleat_device_may_hold(const cleat_device *device, size_t count, size_t key_bytes, size_t payload_bytes) {
    return count <= most_keys(device, key_bytes, payload_bytes);
}

cleat_piece_size cleat_piece_size_for(const cleat_device *device, size_t count, size_t key_bytes,
                                      size_t payload_bytes) {
    size_t least = cleat_max(cleat_divide_up(count, CLEAT_MOST_PIECES),
                             LEAST_PIECE_KEYS * key_bytes / (key_bytes + payload_bytes) + 1);
    size_t ample = cleat_max(AMPLE_PIECE_BYTES / (key_bytes + payload_bytes), count / AMPLE_PIECES);
    /* A quarter is left for the kernels' work lists. */
    size_t fitting = most_keys(device, key_bytes, payload_bytes) / 4 * 3;
    return (cleat_piece_size){cleat_max(least, cleat_min(cleat_min(ample, fitting), count)), least, device->memory,
                              false};
}

bool cleat_piece_size_shrink(cleat_piece_size *size, cleat_status status) {
    if (status != CLEAT_ERROR_MEMORY)
        return false;
    if (size->keys == size->least_keys && size->has_shrunk) {
        cleat_set_error(cleat_last_driver_error(), "there is no room for even a piece of %zu keys: %s", size->keys,
                        cleat_last_error());
        return false;
    }
    cleat_log("a piece of %zu keys did not fit: %s", size->keys, cleat_last_error());
    /* The pool would lend the smaller piece the blocks of larger ones, and be as full as before. */
    cleat_pool_free_idle(size->pool);
    size->has_shrunk = true;
    size->keys = cleat_max(size->keys / 2, size->least_keys);
    return true;
}
