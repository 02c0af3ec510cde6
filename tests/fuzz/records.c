#include "records.h"

bool has_record(blob file, size_t at) {
    return at + CLEAT_HEAD_BYTES <= file.bytes && cleat_record_bytes(cleat_head_load(file.at + at)) <= file.bytes - at;
}

void forge_record(blob file, size_t at, uint32_t id) {
    cleat_head head = cleat_head_load(file.at + at);
    cleat_record_seal(file.at + at, head.kind, head.number, head.size, id);
}

void append_tokens(blob *to, const cleat_pack_dictionary *dictionary, blob codes) {
    size_t bits = dictionary->count <= 4096 ? 12 : 16;
    uint8_t *text = malloc(codes.bytes * CLEAT_TOKEN_BYTES + 1), *end = text;
    for (size_t bit = 0; bit + bits <= 8 * codes.bytes; bit += bits) {
        uint32_t code = (uint32_t)(codes.at[bit / 8] | codes.at[bit / 8 + 1] << 8) >> bit % 8 & ((1u << bits) - 1);
        size_t length = code < dictionary->count ? dictionary->lengths[code] : 0;
        for (size_t i = length; i > 0; i--, code = dictionary->parents[code])
            end[i - 1] = dictionary->labels[code];
        end += length;
    }
    append(to, text, (size_t)(end - text));
    free(text);
}
