#include "text/codec/output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/accessor.h"
#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"

cleat_status cleat_room_ensure(cleat_room *room, size_t bytes) {
    if (room->bytes && bytes <= room->capacity)
        return CLEAT_OK;
    size_t capacity = cleat_max(bytes, 2 * room->capacity);
    uint8_t *grown = cleat_reallocate(room->bytes, capacity);
    if (!grown)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a buffer of %zu bytes", capacity);
    *room = (cleat_room){grown, capacity};
    return CLEAT_OK;
}

cleat_status cleat_output_reserve(cleat_output *output, size_t bytes, uint8_t **room) {
    if (cleat_output_is_direct(output, bytes)) {
        *room = output->memory + output->used;
        return CLEAT_OK;
    }
    cleat_status status = cleat_room_ensure(&output->stage, bytes);
    *room = output->stage.bytes;
    return status;
}

cleat_status cleat_output_commit(cleat_output *output, const uint8_t *room, size_t bytes) {
    if (bytes > output->capacity - output->used)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the output takes more than the %" PRIu64 " bytes that it has room for",
                          output->capacity);
    size_t offset = (size_t)output->used;
    output->used += bytes;
    if (output->accessor)
        return cleat_accessor_write_range(output->accessor, offset, room, bytes);
    if (output->memory && room == output->stage.bytes)
        memcpy(output->memory + offset, room, bytes);
    for (size_t done = 0; output->sink && done < bytes; done += CLEAT_PIECE_BYTES)
        if (output->sink(output->context, room + done, cleat_min(bytes - done, CLEAT_PIECE_BYTES)) != 0)
            return cleat_fail(CLEAT_ERROR_CALLBACK, "the sink failed at byte %zu", offset + done);
    return CLEAT_OK;
}

void cleat_output_destroy(cleat_output *output) {
    free(output->stage.bytes);
}
