/* Refusals, caps, callbacks that fail, and what a range reads. */
#include "harness.h"

static blob text, packed;

TEST(bad_arguments_are_refused) {
    uint8_t room[128];
    size_t bytes;
    cleat_pack_dictionary *words = dictionary_of((const char *[]){"word", NULL}), *none;
    assert_fails(cleat_pack(NULL, NULL, 0, NULL, 1, room, 128, &bytes), CLEAT_ERROR_ARGUMENT, "input is NULL");
    assert_fails(cleat_pack(NULL, NULL, 0, "a", 1, NULL, 128, &bytes), CLEAT_ERROR_ARGUMENT, "output is NULL");
    assert_fails(cleat_pack(NULL, NULL, 0, "a", 1, room, 128, NULL), CLEAT_ERROR_ARGUMENT, "size is NULL");
    assert_fails(cleat_pack(NULL, NULL, 4, "a", 1, room, 128, &bytes), CLEAT_ERROR_ARGUMENT, "flags 0x4");
    assert_fails(cleat_pack(NULL, NULL, CLEAT_PACK_SHARED, "a", 1, room, 128, &bytes), CLEAT_ERROR_ARGUMENT, "NULL");
    assert_fails(cleat_pack(NULL, words, 3, "a", 1, room, 128, &bytes), CLEAT_ERROR_ARGUMENT, "both");
    assert_fails(cleat_unpack(NULL, NULL, NULL, 1, room, 128, &bytes), CLEAT_ERROR_ARGUMENT, "input is NULL");
    assert_fails(cleat_pack_dictionary_train(NULL, NULL, "a", 1, 8, &none), CLEAT_ERROR_ARGUMENT, "12 or 16");
    assert_fails(cleat_pack_dictionary_save(words, room, 8, &bytes), CLEAT_ERROR_ARGUMENT, "room for 8");
    assert_fails(cleat_pack_stream_feed(NULL, "a", 1), CLEAT_ERROR_ARGUMENT, "stream is NULL");
    assert_fails(cleat_unpack_stream_finish(NULL), CLEAT_ERROR_ARGUMENT, "stream is NULL");

    assert_ok(cleat_pack(NULL, NULL, 0, NULL, 0, room, 128, &bytes));
    assert_ok(cleat_unpack(NULL, NULL, room, bytes, NULL, 0, &bytes));
    assert_int_equal(bytes, 0);
    cleat_pack_dictionary_close(words);
}

TEST(packing_needs_only_the_room_that_it_takes) {
    blob room = make(ZEROS, packed.bytes, 0);
    size_t bytes;
    assert_fails(cleat_pack(NULL, NULL, 0, text.at, text.bytes, room.at + 1, room.bytes - 1, &bytes),
                 CLEAT_ERROR_ARGUMENT, "room");
    assert_ok(cleat_pack(NULL, NULL, 0, text.at, text.bytes, room.at, room.bytes, &bytes));
    assert_same((blob){room.at, bytes}, packed);
    free(room.at);
}

TEST(the_cap_refuses_before_anything_is_written) {
    blob room = make(ZEROS, text.bytes + 1, 0), written = {0};
    size_t bytes;
    assert_fails(cleat_unpack(NULL, NULL, packed.at, packed.bytes, room.at, text.bytes - 1, &bytes),
                 CLEAT_ERROR_ARGUMENT, "unpacks to 655367 bytes");
    assert_int_equal(room.at[0], 0);
    assert_ok(cleat_unpack(NULL, NULL, packed.at, packed.bytes, room.at, room.bytes, &bytes));
    assert_true(bytes == text.bytes && room.at[bytes] == 0);

    cleat_accessor from = accessor_of(&packed), to = accessor_of(&written);
    assert_fails(cleat_unpack_accessor(NULL, NULL, &from, packed.bytes, &to, text.bytes - 1, &bytes),
                 CLEAT_ERROR_ARGUMENT, "room");
    assert_true(written.bytes < text.bytes);
    free(written.at);
    free(room.at);
}

static int refuse(void *context, const void *bytes, size_t count) {
    (void)bytes, (void)count;
    cleat_unpack_stream **own = context;
    if (own)
        assert_fails(cleat_unpack_stream_finish(*own), CLEAT_ERROR_ARGUMENT, "its own callback");
    return 1;
}

TEST(a_sink_that_fails_ends_the_stream) {
    cleat_pack_stream *packer;
    assert_ok(cleat_pack_stream_open(NULL, NULL, 0, refuse, NULL, &packer));
    assert_fails(cleat_pack_stream_finish(packer), CLEAT_ERROR_CALLBACK, "sink");
    assert_fails(cleat_pack_stream_feed(packer, "a", 1), CLEAT_ERROR_ARGUMENT, "only be closed");
    cleat_pack_stream_close(packer);

    cleat_unpack_stream *unpacker;
    assert_ok(cleat_unpack_stream_open(NULL, NULL, refuse, &unpacker, &unpacker));
    assert_fails(cleat_unpack_stream_feed(unpacker, packed.at, packed.bytes), CLEAT_ERROR_CALLBACK, "sink");
    assert_fails(cleat_unpack_stream_finish(unpacker), CLEAT_ERROR_ARGUMENT, "only be closed");
    cleat_unpack_stream_close(unpacker);
}

static size_t bytes_read;
static bool reads_fail;

static int count_read(void *context, size_t offset, void *to, size_t bytes) {
    bytes_read += bytes;
    return reads_fail || accessor_of(context).read(context, offset, to, bytes);
}

TEST(a_range_reads_only_the_index_a_dictionary_and_its_blocks) {
    cleat_packed_info info = info_of(packed);
    size_t index_bytes = 12 * (info.blocks + 2), block_bytes = (packed.bytes - info.dictionary_bytes) / 10;
    cleat_packed_file *file;
    uint8_t range[4096];
    assert_ok(cleat_packed_file_open(&(cleat_accessor){&packed, .read = count_read}, packed.bytes, NULL, &file));
    assert_int_equal(bytes_read, 28);

    assert_ok(cleat_packed_file_read(NULL, file, 5 * BLOCK + 1, range, sizeof range));
    assert_memory_equal(range, text.at + 5 * BLOCK + 1, sizeof range);
    assert_in_range(bytes_read - 28 - index_bytes - info.dictionary_bytes, block_bytes * 9 / 10, block_bytes * 11 / 10);

    bytes_read = 0;
    assert_ok(cleat_packed_file_read(NULL, file, 2 * BLOCK - 1, range, sizeof range));
    assert_memory_equal(range, text.at + 2 * BLOCK - 1, sizeof range);
    assert_in_range(bytes_read, block_bytes * 19 / 10, block_bytes * 21 / 10);

    assert_ok(cleat_packed_file_read(NULL, file, text.bytes, NULL, 0));
    assert_fails(cleat_packed_file_read(NULL, file, text.bytes - 1, range, 2), CLEAT_ERROR_ARGUMENT, "past the end");
    assert_fails(cleat_packed_file_read(NULL, file, UINT64_MAX, range, 2), CLEAT_ERROR_ARGUMENT, "past the end");
    reads_fail = true;
    assert_fails(cleat_packed_file_read(NULL, file, 0, range, 1), CLEAT_ERROR_CALLBACK, "read failed");
    reads_fail = false;
    assert_ok(cleat_packed_file_read(NULL, file, text.bytes - 1, range, 1));
    assert_int_equal(range[0], text.at[text.bytes - 1]);
    cleat_packed_file_close(file);
}

int main(void) {
    text = make(PROSE, 10 * BLOCK + 7, 1);
    packed = pack_by(WHOLE, NULL, 0, text);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(packing_needs_only_the_room_that_it_takes),
        cmocka_unit_test(the_cap_refuses_before_anything_is_written),
        cmocka_unit_test(a_sink_that_fails_ends_the_stream),
        cmocka_unit_test(a_range_reads_only_the_index_a_dictionary_and_its_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
