#include "numbers/binary.h"

#include <inttypes.h>

#include "messages.h"
#include "numbers/npy_header.h"
#include "progress.h"

enum { PIECE_BYTES = 8 << 20 };

static void require_whole_keys(const input *source, uint64_t bytes, cleat_type type) {
    if (bytes % cleat_type_size(type))
        fail("%s has %" PRIu64 " bytes, which is not a multiple of %zu, the size of %s; check --type, and whether the "
             "file is complete",
             source->name, bytes, cleat_type_size(type), cleat_type_name(type));
}

void read_raw(input *source, cleat_type type, key_array *keys) {
    *keys = (key_array){.type = type};
    input_read_rest(source, &keys->data);
    require_whole_keys(source, keys->data.size, type);
}

void write_raw(output *sink, const key_array *keys) {
    for (size_t done = 0; done < keys->data.size; done += PIECE_BYTES) {
        size_t size = keys->data.size - done < PIECE_BYTES ? keys->data.size - done : PIECE_BYTES;
        output_write(sink, keys->data.bytes + done, size);
        progress_advance(size);
    }
}

bool read_npy(input *source, key_array *keys) {
    npy_header header;
    buffer text = {0};
    if (!measure_npy_header(source->head, source->head_size, &header))
        fail("%s %s", source->name, header.problem);
    text.size = input_read(source, buffer_room(&text, header.bytes), header.bytes);
    if (!parse_npy_header(text.bytes, text.size, &header))
        fail("%s %s", source->name, header.problem);
    buffer_free(&text);

    *keys = (key_array){.type = header.type};
    input_read_rest(source, &keys->data);
    if (key_count(keys) < header.count)
        fail("%s is truncated: its header promises %" PRIu64 " keys, but it holds %zu", source->name, header.count,
             key_count(keys));
    size_t extra = keys->data.size - header.count * cleat_type_size(header.type);
    if (extra)
        fail("%s has %zu bytes after its %" PRIu64 " keys, which would be lost; save one array to a file", source->name,
             extra, header.count);
    if (header.swapped)
        swap_key_bytes(keys);
    return header.swapped;
}

void write_npy(output *sink, key_array *keys, bool swapped) {
    char text[NPY_WRITTEN_HEADER_BYTES];
    format_npy_header(&(npy_header){.type = keys->type, .swapped = swapped, .count = key_count(keys)}, text);
    output_write(sink, text, sizeof text);
    if (swapped)
        swap_key_bytes(keys);
    write_raw(sink, keys);
}
