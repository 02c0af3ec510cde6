/* Packing and unpacking. A dictionary builds parts of itself when first used, so each operation loads a new one. */
#include <cleat/codec_buffer.h>

#include "base/accessor.h"
#include "operation.h"

enum { SAVED_BYTES = 128 << 10, SAMPLE_BYTES = 3000 };

/* Output, and what it should be. */
typedef struct output {
    char *at;
    size_t bytes, room;
    cleat_accessor accessor;
    cleat_pack_dictionary *dictionary;
    const void *right;
    size_t right_bytes;
} output;

static output new_output(const inputs *in, const void *right, size_t right_bytes) {
    output out = {
        .at = calloc(in->packed_room, 1), .room = in->packed_room, .right = right, .right_bytes = right_bytes};
    out.accessor = cleat_accessor_of(out.at);
    return out;
}

static output for_unpacking(const inputs *in) {
    return new_output(in, in->text, in->text_bytes);
}

static output for_packing(const inputs *in) {
    static char saved[SAVED_BYTES];
    size_t bytes;
    output out = new_output(in, in->packed, in->packed_bytes);
    assert_ok(cleat_pack_dictionary_save(in->dictionary, saved, sizeof saved, &bytes));
    assert_ok(cleat_pack_dictionary_load(saved, bytes, &out.dictionary));
    return out;
}

static cleat_status check(output *out, cleat_status status) {
    expect(status != CLEAT_OK || (out->bytes == out->right_bytes && memcmp(out->at, out->right, out->bytes) == 0));
    RUN(cleat_pack_dictionary_close(out->dictionary));
    free(out->at);
    return status;
}

static int append(void *context, const void *bytes, size_t count) {
    output *out = context;
    if (count > out->room - out->bytes)
        return 1;
    memcpy(out->at + out->bytes, bytes, count);
    out->bytes += count;
    return 0;
}

/* Even after a failure, a sink has had nothing but right bytes. */
static cleat_status check_stream(output *out, cleat_status status) {
    expect(out->bytes <= out->right_bytes && memcmp(out->at, out->right, out->bytes) == 0);
    return check(out, status);
}

OPERATION(pack) {
    cleat_status status;
    output out = for_packing(in);
    (void)TRY(cleat_pack(engine, out.dictionary, 0, in->text, in->text_bytes, out.at,
                         cleat_pack_bound(out.dictionary, 0, in->text_bytes), &out.bytes));
    return check(&out, status);
}

OPERATION(pack_accessor) {
    cleat_status status;
    output out = for_packing(in);
    cleat_accessor text = cleat_accessor_of(in->text);
    (void)TRY(
        cleat_pack_accessor(engine, out.dictionary, 0, &text, in->text_bytes, &out.accessor, out.room, &out.bytes));
    return check(&out, status);
}

OPERATION(pack_stream) {
    cleat_status status;
    output out = for_packing(in);
    cleat_pack_stream *stream = NULL;
    (void)(TRY(cleat_pack_stream_open(engine, out.dictionary, 0, append, &out, &stream)) &&
           TRY(cleat_pack_stream_feed(stream, in->text, 999)) &&
           TRY(cleat_pack_stream_feed(stream, in->text + 999, in->text_bytes - 999)) &&
           TRY(cleat_pack_stream_finish(stream)));
    RUN(cleat_pack_stream_close(stream));
    return check_stream(&out, status);
}

OPERATION(pack_buffer) {
    cleat_status status;
    output out = for_packing(in);
    cl_mem text = new_buffer(engine, in->text, in->text_bytes), to = new_buffer(engine, out.at, out.room);
    if (TRY(cleat_pack_buffer(engine, out.dictionary, 0, text, 0, in->text_bytes, to, 0, out.room, &out.bytes)))
        assert_ok(cleat_buffer_read(engine, to, 0, out.at, out.bytes));
    cleat_buffer_release(text);
    cleat_buffer_release(to);
    return check(&out, status);
}

OPERATION(unpack) {
    cleat_status status;
    output out = for_unpacking(in);
    uint64_t size;
    (void)(TRY(cleat_unpacked_size(in->packed, in->packed_bytes, &size)) &&
           TRY(cleat_unpack(engine, NULL, in->packed, in->packed_bytes, out.at, size, &out.bytes)));
    return check(&out, status);
}

OPERATION(unpack_accessor) {
    cleat_status status;
    output out = for_unpacking(in);
    cleat_accessor packed = cleat_accessor_of(in->packed);
    (void)TRY(cleat_unpack_accessor(engine, NULL, &packed, in->packed_bytes, &out.accessor, out.room, &out.bytes));
    return check(&out, status);
}

OPERATION(unpack_stream) {
    cleat_status status;
    output out = for_unpacking(in);
    cleat_unpack_stream *stream = NULL;
    size_t first = in->packed_bytes / 2;
    (void)(TRY(cleat_unpack_stream_open(engine, NULL, append, &out, &stream)) &&
           TRY(cleat_unpack_stream_feed(stream, in->packed, first)) &&
           TRY(cleat_unpack_stream_feed(stream, (char *)in->packed + first, in->packed_bytes - first)) &&
           TRY(cleat_unpack_stream_finish(stream)));
    RUN(cleat_unpack_stream_close(stream));
    return check_stream(&out, status);
}

OPERATION(unpack_buffer) {
    cleat_status status;
    output out = for_unpacking(in);
    cl_mem packed = new_buffer(engine, in->packed, in->packed_bytes), to = new_buffer(engine, out.at, out.room);
    uint64_t size;
    if (TRY(cleat_unpacked_size_buffer(engine, packed, 0, in->packed_bytes, &size)) &&
        TRY(cleat_unpack_buffer(engine, NULL, packed, 0, in->packed_bytes, to, 0, size, &out.bytes)))
        assert_ok(cleat_buffer_read(engine, to, 0, out.at, out.bytes));
    cleat_buffer_release(packed);
    cleat_buffer_release(to);
    return check(&out, status);
}

/* A file is of use after a failed read too. */
OPERATION(read_a_range) {
    cleat_status status;
    output out = new_output(in, in->text + 5, in->text_bytes - 5);
    out.bytes = out.right_bytes;
    cleat_accessor packed = cleat_accessor_of(in->packed);
    cleat_packed_file *file = NULL;
    cleat_packed_info info;
    if (TRY(cleat_packed_file_open(&packed, in->packed_bytes, NULL, &file)) &&
        TRY(cleat_packed_file_read(engine, file, 5, out.at, cleat_packed_file_size(file) - 5)) &&
        TRY(cleat_packed_file_info(file, &info)))
        expect(info.frames == 1 && info.dictionaries == 1);
    if (file && status != CLEAT_OK && cleat_packed_file_read(engine, file, 5, out.at, out.bytes) == CLEAT_OK)
        expect(memcmp(out.at, out.right, out.bytes) == 0);
    RUN(cleat_packed_file_close(file));
    return check(&out, status);
}

OPERATION(dictionaries) {
    static char saved[SAVED_BYTES];
    cleat_status status;
    cleat_pack_dictionary *words = NULL, *trained = NULL, *loaded = NULL;
    size_t bytes, count;
    uint32_t id;
    if (TRY(cleat_pack_dictionary_create(in->words, &words)) &&
        TRY(cleat_pack_dictionary_train(engine, words, in->text, SAMPLE_BYTES, 12, &trained)) &&
        TRY(cleat_pack_dictionary_save(trained, saved, sizeof saved, &bytes)) &&
        TRY(cleat_pack_dictionary_load(saved, bytes, &loaded))) {
        RUN((id = cleat_pack_dictionary_id(loaded), count = cleat_pack_dictionary_count(loaded)));
        static uint32_t first_id; /* a shortage may stop training, and must not change its result */
        first_id = first_id ? first_id : id;
        expect(id == first_id && count >= cleat_pack_dictionary_count(words));
    }
    cleat_pack_dictionary_close(words);
    cleat_pack_dictionary_close(trained);
    cleat_pack_dictionary_close(loaded);
    return status;
}

OPERATION(pack_with_training) {
    cleat_status status;
    char packed[2 * SAMPLE_BYTES];
    size_t bytes;
    output out = new_output(in, in->text, SAMPLE_BYTES);
    if (TRY(cleat_pack(engine, NULL, 0, in->text, SAMPLE_BYTES, packed, sizeof packed, &bytes)))
        expect(bytes < SAMPLE_BYTES && !cleat_unpack(engine, NULL, packed, bytes, out.at, out.room, &out.bytes));
    return check(&out, status);
}

OPERATION(packed_tables) {
    static char saved[SAVED_BYTES];
    cleat_status status;
    cleat_packed_table *table = NULL, *loaded = NULL;
    cleat_string_table *rows = NULL;
    char row[100];
    size_t bytes, length, other_length;
    if (TRY(cleat_packed_table_create(engine, NULL, in->rows, &table)) &&
        TRY(cleat_packed_table_save(table, saved, sizeof saved, &bytes)) &&
        TRY(cleat_packed_table_load(saved, bytes, &loaded)) && TRY(cleat_packed_table_unpack(loaded, &rows)) &&
        TRY(cleat_packed_table_row(loaded, cleat_packed_table_count(loaded) - 1, row, sizeof row, &length))) {
        const char *right = in->text + (ROWS - 1) * in->row_bytes;
        const char *other = cleat_string_table_at(rows, ROWS - 1, &other_length);
        expect(length == in->row_bytes - 1 && other_length == length);
        expect(memcmp(row, right, length) == 0 && memcmp(other, right, length) == 0);
    }
    cleat_string_table_close(rows);
    RUN((cleat_packed_table_close(loaded), cleat_packed_table_close(table)));
    return status;
}

const operation CODEC_OPERATIONS[] = {
    ROW(pack, ANYWHERE),
    ROW(pack_accessor, ANYWHERE),
    ROW(pack_stream, ANYWHERE),
    ROW(pack_buffer, DEVICE_ONLY),
    ROW(unpack, ANYWHERE),
    ROW(unpack_accessor, ANYWHERE),
    ROW(unpack_stream, ANYWHERE),
    ROW(unpack_buffer, DEVICE_ONLY),
    ROW(read_a_range, ANYWHERE),
    ROW(dictionaries, HOST_ONLY),
    ROW(pack_with_training, HOST_ONLY),
    ROW(packed_tables, HOST_ONLY),
    {0},
};
