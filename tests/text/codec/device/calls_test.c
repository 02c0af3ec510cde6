/* The calls on buffers and on a device's engine: frames, training, streams, limits, misuse, and matching. */
#include <pthread.h>

#include "runtime/driver.h"
#include "runtime/engine.h"
#include "twin.h"

static cleat_engine *device;
static blob prose;
static cleat_pack_dictionary *trained;

static const offsets ALIGNED = {32, 16};

TEST(frames_and_changing_content_give_the_hosts_bytes) {
    blob data = make(PROSE, MIB + MIB / 4, 1);
    append_content(&data, BASES, MIB + 100, 2);
    set_frame_blocks(16);
    assert_packs_as_host(device, NULL, 0, data, ALIGNED);
    assert_packs_as_host(device, trained, CLEAT_PACK_EXTEND, prose, ALIGNED);
    set_frame_blocks(2);
    assert_packs_as_host(device, trained, 0, (blob){prose.at, 4 * (size_t)BLOCK}, ALIGNED);
    set_frame_blocks(0);
    assert_packs_as_host(device, NULL, 0, data, ALIGNED);
    free(data.at);
}

static int collect(void *context, const void *bytes, size_t count) {
    append(context, bytes, count);
    return 0;
}

TEST(streams_and_ranges_run_on_the_device) {
    blob expected = pack_by(WHOLE, trained, 0, prose), packed = {0}, back = {0};
    cleat_pack_stream *packer;
    assert_ok(cleat_pack_stream_open(device, trained, 0, collect, &packed, &packer));
    assert_ok(cleat_pack_stream_feed(packer, prose.at, 100001));
    assert_ok(cleat_pack_stream_feed(packer, prose.at + 100001, prose.bytes - 100001));
    assert_ok(cleat_pack_stream_finish(packer));
    assert_string_equal(cleat_last_engine(), cleat_engine_name(device));
    assert_same(packed, expected);

    cleat_unpack_stream *unpacker;
    assert_ok(cleat_unpack_stream_open(device, NULL, collect, &back, &unpacker));
    assert_ok(cleat_unpack_stream_feed(unpacker, packed.at, packed.bytes / 2));
    assert_ok(cleat_unpack_stream_feed(unpacker, packed.at + packed.bytes / 2, packed.bytes - packed.bytes / 2));
    assert_ok(cleat_unpack_stream_finish(unpacker));
    assert_same(back, prose);

    cleat_accessor source = accessor_of(&packed);
    cleat_packed_file *file;
    assert_ok(cleat_packed_file_open(&source, packed.bytes, NULL, &file));
    assert_ok(cleat_packed_file_read(device, file, BLOCK - 5, back.at, 3 * (size_t)BLOCK));
    assert_memory_equal(back.at, prose.at + BLOCK - 5, 3 * (size_t)BLOCK);
    cleat_packed_file_close(file);
    cleat_pack_stream_close(packer);
    cleat_unpack_stream_close(unpacker);
    free(expected.at);
    free(packed.at);
    free(back.at);
}

TEST(too_little_room_is_refused_and_nothing_past_it_is_written) {
    blob packed = pack_by(WHOLE, trained, CLEAT_PACK_SHARED, prose), output;
    size_t rooms[] = {0, 19, 32, packed.bytes / 2, packed.bytes - 1};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        assert_fails(pack_resident(device, trained, CLEAT_PACK_SHARED, prose, ALIGNED, rooms[i], &output),
                     CLEAT_ERROR_ARGUMENT, "that it has room for");
        free(output.at);
    }
    assert_fails(unpack_resident(device, trained, packed, ALIGNED, prose.bytes - 1, &output), CLEAT_ERROR_ARGUMENT,
                 "and there is room for");
    free(output.at);
    free(packed.at);
}

TEST(packed_text_is_unpacked_and_matched_without_coming_back) {
    cleat_string_table *words;
    cleat_matcher *matcher;
    const char *found[] = {(char *)prose.at + BLOCK - 3, (char *)prose.at + 1000};
    assert_ok(cleat_string_table_create(found, (size_t[]){6, 3}, 2, &words));
    assert_ok(cleat_matcher_compile(words, 0, &matcher));
    uint64_t expected[2], counted[2], size;
    assert_ok(cleat_match_count(NULL, matcher, prose.at, prose.bytes, CLEAT_MATCH_ALL, 0, NULL, expected));

    blob packed = pack_by(WHOLE, trained, 0, prose);
    cl_mem uploaded, text;
    size_t bytes;
    assert_ok(cleat_buffer_create(device, packed.at, packed.bytes, &uploaded));
    assert_ok(cleat_unpacked_size_buffer(device, uploaded, 0, packed.bytes, &size));
    assert_int_equal(size, prose.bytes);
    assert_ok(cleat_buffer_create(device, NULL, size, &text));
    assert_ok(cleat_unpack_buffer(device, NULL, uploaded, 0, packed.bytes, text, 0, size, &bytes));
    assert_ok(cleat_match_count_buffer(device, matcher, text, 0, bytes, CLEAT_MATCH_ALL, 0, NULL, counted));
    assert_memory_equal(counted, expected, sizeof expected);
    assert_fails(cleat_unpacked_size_buffer(device, uploaded, 0, packed.bytes - 4, &size), CLEAT_ERROR_DATA,
                 "cut short");
    cleat_buffer_release(uploaded);
    cleat_buffer_release(text);
    cleat_matcher_close(matcher);
    cleat_string_table_close(words);
    free(packed.at);
}

TEST(one_buffer_may_hold_both_and_misuse_is_refused) {
    enum { HALF = 4096, BYTES = 3000 };
    cl_mem both = fence(device, prose.at, 2 * (size_t)HALF, 0).buffer;
    size_t packed, bytes = 1;
    assert_ok(cleat_pack_buffer(device, trained, CLEAT_PACK_SHARED, both, 0, BYTES, both, HALF, HALF, &packed));
    assert_ok(cleat_unpack_buffer(device, trained, both, HALF, packed, both, 7, BYTES, &bytes));
    uint8_t back[BYTES];
    assert_ok(cleat_buffer_read(device, both, 7, back, BYTES));
    assert_memory_equal(back, prose.at, BYTES);

    cleat_status wrong = CLEAT_ERROR_ARGUMENT;
    assert_fails(cleat_unpack_buffer(device, NULL, both, HALF, packed, both, 1, HALF, &bytes), wrong, "overlap");
    assert_int_equal(bytes, 0);
    assert_fails(cleat_pack_buffer(device, NULL, 0, both, 0, 9, both, HALF, HALF + 1, &bytes), wrong, "run past");
    assert_fails(cleat_unpack_buffer(device, NULL, both, SIZE_MAX, 2, both, 0, 0, &bytes), wrong, "run past");
    assert_fails(cleat_pack_buffer(device, NULL, 0, NULL, 0, 9, both, 0, HALF, &bytes), wrong, "input is NULL");
    assert_fails(cleat_unpack_buffer(device, NULL, both, 0, 9, NULL, 0, 0, &bytes), wrong, "output is NULL");
    assert_fails(cleat_unpack_buffer(device, NULL, both, 0, 9, both, HALF, 9, NULL), wrong, "NULL");
    assert_fails(cleat_unpacked_size_buffer(device, both, 0, 9, NULL), wrong, "NULL");
    assert_fails(cleat_pack_buffer(device, NULL, 64, both, 0, 9, both, HALF, HALF, &bytes), wrong, "flags");
    assert_int_not_equal(cleat_unpack_buffer(NULL, NULL, both, HALF, packed, both, 0, HALF, &bytes), CLEAT_OK);

    cleat_device *opened;
    assert_ok(cleat_engine_device(device, &opened));
    cl_mem fixed = CL->clCreateBuffer(opened->context, CL_MEM_READ_ONLY, HALF, NULL, NULL);
    assert_fails(cleat_unpack_buffer(device, NULL, both, HALF, packed, fixed, 0, HALF, &bytes), wrong, "read-only");
    cleat_buffer_release(fixed);
    cleat_buffer_release(both);
}

static void *pack_some(void *share) {
    for (size_t round = 0; round < 3; round++)
        assert_packs_as_host(device, trained, 0, *(blob *)share, ALIGNED);
    return NULL;
}

TEST(threads_share_an_engine) {
    pthread_t threads[3];
    blob shares[COUNT_OF(threads)];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        shares[i] = (blob){prose.at + i, (i + 1) * BLOCK + 1};
        assert_int_equal(pthread_create(&threads[i], NULL, pack_some, &shares[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}

int main(void) {
    device = open_device();
    prose = make(PROSE, 9 * BLOCK + 77, 1);
    trained = trained_on(prose, 16);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_and_changing_content_give_the_hosts_bytes),
        cmocka_unit_test(streams_and_ranges_run_on_the_device),
        cmocka_unit_test(too_little_room_is_refused_and_nothing_past_it_is_written),
        cmocka_unit_test(packed_text_is_unpacked_and_matched_without_coming_back),
        cmocka_unit_test(one_buffer_may_hold_both_and_misuse_is_refused),
        cmocka_unit_test(threads_share_an_engine),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_pack_dictionary_close(trained);
    cleat_engine_close(device);
    free(prose.at);
    return failures;
}
