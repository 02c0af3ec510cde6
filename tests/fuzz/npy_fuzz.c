/* Telling a file's format, and .npy: the keys are the file's last bytes, all of them, as its header spells their type.
 */
#include <stdio.h>

#include "command.h"
#include "numbers/binary.h"
#include "numbers/format.h"

static void assert_header_spells(blob file, const npy_header *header) {
    char words[32];
    (void)snprintf(words, sizeof words, "%c%zu", cleat_type_name(header->type)[0], cleat_type_size(header->type));
    assert_non_null(memmem(file.at, header->bytes, words, strlen(words)));
    (void)snprintf(words, sizeof words, "%llu", (unsigned long long)header->count);
    assert_non_null(memmem(file.at, header->bytes, words, strlen(words)));
}

static void assert_header_survives_writing(const npy_header *header) {
    char written[NPY_WRITTEN_HEADER_BYTES];
    npy_header back;
    format_npy_header(header, written);
    assert_true(parse_npy_header(written, sizeof written, &back));
    assert_true(back.type == header->type && back.swapped == header->swapped && back.count == header->count);
}

static void read_npy(blob file) {
    input source;
    sorter keys = {.plan.memory_bytes = 1 << 16};
    input_open(&source, NULL);
    input_peek(&source);
    if (detect_format(&source) != FORMAT_NPY)
        return;
    npy_header header = read_npy_header(&source);
    assert_header_spells(file, &header);
    assert_header_survives_writing(&header);

    /* Room for every key, so that none goes to a temporary file. */
    keys.plan.memory_bytes += 4 * file.bytes;
    read_npy_keys(&source, &header, &keys);
    size_t width = cleat_type_size(header.type);
    const buffer *read = &keys.batch.keys.data;
    assert_int_equal(read->size, header.count * width);
    assert_int_equal(header.bytes + read->size, file.bytes);
    for (size_t at = 0; at < read->size; at++)
        assert_int_equal((uint8_t)read->bytes[at], file.at[header.bytes + (header.swapped ? at ^ (width - 1) : at)]);
}

void fuzz(blob file) {
    npy_header header;
    bool has_header = parse_npy_header((char *)file.at, file.bytes, &header);
    assert_true(has_header || header.problem[0]);
    size_t width = has_header ? cleat_type_size(header.type) : 1, rest = file.bytes - header.bytes;
    if (!accepts(read_npy, file))
        assert_false(has_header && rest % width == 0 && rest / width == header.count);
}
