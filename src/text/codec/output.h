/* Where packed or unpacked bytes go: straight into the caller's memory while that has room, or by way of a stage. */
#ifndef CLEAT_TEXT_CODEC_OUTPUT_H
#define CLEAT_TEXT_CODEC_OUTPUT_H

#include <stdbool.h>

#include <cleat/codec.h>

/* Memory that grows on demand, and keeps its contents. It starts zeroed, and `bytes` is released with free. */
typedef struct cleat_room {
    uint8_t *bytes;
    size_t capacity;
} cleat_room;

cleat_status cleat_room_ensure(cleat_room *room, size_t bytes);

/* At most one of `memory`, `accessor` and `sink` is set. */
typedef struct cleat_output {
    uint8_t *memory;
    const cleat_accessor *accessor;
    cleat_sink sink;
    void *context;
    uint64_t capacity, used;
    cleat_room stage;
} cleat_output;

/* Whether so many bytes would need no stage. */
static inline bool cleat_output_is_direct(const cleat_output *output, size_t bytes) {
    return output->memory && bytes <= output->capacity - output->used;
}

/* Room for the next bytes, of which `commit` then sends some on. */
cleat_status cleat_output_reserve(cleat_output *output, size_t bytes, uint8_t **room);
cleat_status cleat_output_commit(cleat_output *output, const uint8_t *room, size_t bytes);

void cleat_output_destroy(cleat_output *output);

#endif
