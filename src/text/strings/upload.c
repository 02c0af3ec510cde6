/* A table on a device is one buffer: an index of 64-bit words, and then the strings' bytes. The index is the count,
 * and count + 1 offsets from the start of the buffer. kernels/strings.h reads this. */
#include <string.h>

#include "base/error.h"
#include "runtime/buffer.h"
#include "text/strings/table.h"

static size_t index_bytes(const cleat_string_column *column) {
    return (column->count + 2) * sizeof(uint64_t);
}

static size_t string_bytes(const cleat_string_column *column) {
    return (size_t)(cleat_string_offset(column, column->count) - cleat_string_offset(column, 0));
}

/* The index is made piece by piece on its way to the device. Pieces start and end at whole words. */
static int read_index(void *context, size_t offset, void *to, size_t bytes) {
    const cleat_string_column *column = context;
    uint64_t shift = index_bytes(column) - (uint64_t)cleat_string_offset(column, 0);
    for (size_t done = 0; done < bytes; done += sizeof(uint64_t)) {
        size_t place = (offset + done) / sizeof(uint64_t);
        uint64_t word = place ? (uint64_t)cleat_string_offset(column, place - 1) + shift : column->count;
        memcpy((char *)to + done, &word, sizeof word);
    }
    return 0;
}

static cleat_status fill(const void *context, cleat_transfer part) {
    const cleat_string_column *column = context;
    cleat_accessor index = {.context = (void *)column, .read = read_index};
    part.host = &index;
    part.bytes = index_bytes(column);
    cleat_status status = cleat_upload(&part);
    if (status != CLEAT_OK)
        return status;
    part.offset = part.bytes;
    part.bytes = string_bytes(column);
    return cleat_upload_memory(part, (const char *)column->bytes + cleat_string_offset(column, 0));
}

cleat_status cleat_string_table_upload(cleat_engine *engine, const cleat_string_table *table, cl_mem *buffer) {
    if (!table) {
        if (buffer)
            *buffer = NULL;
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "table is NULL");
    }
    const cleat_string_column *column = &table->column;
    return cleat_buffer_create_filled(engine, index_bytes(column) + string_bytes(column), CL_MEM_READ_ONLY, fill,
                                      column, buffer);
}
