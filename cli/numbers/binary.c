#include "numbers/binary.h"

#include <inttypes.h>

#include "messages.h"
#include "progress.h"

enum { PIECE_BYTES = 4 << 20 };

/* Takes in all whole keys that are left, and returns the number of bytes. */
static uint64_t read_rest(input *source, cleat_type type, bool swapped, sorter *keys) {
    size_t key_bytes = cleat_type_size(type);
    sorter_begin(keys, type, false, source->size ? (source->size + PIECE_BYTES) / key_bytes : 0);
    buffer *data = &keys->batch.keys.data;
    for (uint64_t total = 0;;) {
        size_t room = sorter_room(keys) * key_bytes, wanted = room < PIECE_BYTES ? room : PIECE_BYTES;
        char *to = buffer_room(data, wanted);
        size_t got = input_read(source, to, wanted);
        if (swapped)
            swap_key_bytes(to, got / key_bytes, type);
        data->size += got - got % key_bytes;
        total += got;
        if (got < wanted)
            return total;
    }
}

void read_raw(input *source, cleat_type type, sorter *keys) {
    uint64_t bytes = read_rest(source, type, false, keys);
    if (bytes % cleat_type_size(type))
        fail("%s has %" PRIu64 " bytes, which is not a multiple of %zu, the size of %s; check --type, and whether the "
             "file is complete",
             source->name, bytes, cleat_type_size(type), cleat_type_name(type));
}

npy_header read_npy_header(input *source) {
    npy_header header;
    buffer text = {0};
    if (!measure_npy_header(source->head, source->head_size, &header))
        fail("%s %s", source->name, header.problem);
    text.size = input_read(source, buffer_room(&text, header.bytes), header.bytes);
    if (!parse_npy_header(text.bytes, text.size, &header))
        fail("%s %s", source->name, header.problem);
    buffer_free(&text);
    return header;
}

void read_npy_keys(input *source, const npy_header *header, sorter *keys) {
    uint64_t bytes = read_rest(source, header->type, header->swapped, keys);
    if (sorter_key_count(keys) < header->count)
        fail("%s is truncated: its header promises %" PRIu64 " keys, but it holds %" PRIu64, source->name,
             header->count, sorter_key_count(keys));
    uint64_t extra = bytes - header->count * cleat_type_size(header->type);
    if (extra)
        fail("%s has %" PRIu64 " bytes after its %" PRIu64 " keys, which would be lost; save one array to a file",
             source->name, extra, header->count);
}

void write_npy_header(output *sink, const npy_header *header) {
    char text[NPY_WRITTEN_HEADER_BYTES];
    format_npy_header(header, text);
    output_write(sink, text, sizeof text);
}

void write_binary(output *sink, key_array *keys, bool swapped) {
    if (swapped)
        swap_key_bytes(keys->data.bytes, key_count(keys), keys->type);
    for (size_t done = 0; done < keys->data.size; done += PIECE_BYTES) {
        size_t size = keys->data.size - done < PIECE_BYTES ? keys->data.size - done : PIECE_BYTES;
        output_write(sink, keys->data.bytes + done, size);
        progress_advance(size);
    }
}
