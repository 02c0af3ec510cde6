/* Inputs of several windows, and of more than 4 GiB. */
#include <sys/resource.h>

#include "harness.h"

static const uint64_t LARGE_BYTES = (UINT64_C(4) << 30) + 3 * MIB;

/* Packed bytes go straight on to be unpacked, and each MiB must come back with its own offset at its start. */
typedef struct relay {
    cleat_unpack_stream *unpacker;
    uint64_t unpacked;
} relay;

static int pass_on(void *context, const void *bytes, size_t count) {
    return cleat_unpack_stream_feed(((relay *)context)->unpacker, bytes, count);
}

static int check_stamps(void *context, const void *bytes, size_t count) {
    uint64_t start = ((relay *)context)->unpacked;
    for (uint64_t stamp = (start + MIB - 1) / MIB * MIB; stamp < start + count; stamp += MIB)
        assert_memory_equal((const uint8_t *)bytes + (stamp - start), &stamp, sizeof stamp);
    ((relay *)context)->unpacked += count;
    return 0;
}

TEST(more_than_4_gib_stream_in_bounded_memory) {
    /* With no tokens every block is raw, which is the quickest way to get this far. */
    cleat_pack_dictionary *empty = dictionary_of((const char *[]){NULL});
    blob piece = make(NOISE, MIB, 1);
    relay through = {0};
    cleat_pack_stream *packer;
    assert_ok(cleat_engine_set_limit(NULL, CLEAT_LIMIT_THREADS, 1));
    assert_ok(cleat_unpack_stream_open(NULL, NULL, check_stamps, &through, &through.unpacker));
    assert_ok(cleat_pack_stream_open(NULL, empty, 0, pass_on, &through, &packer));
    for (uint64_t offset = 0; offset < LARGE_BYTES; offset += MIB)
        assert_ok(cleat_pack_stream_feed(packer, memcpy(piece.at, &offset, sizeof offset), MIB));
    assert_ok(cleat_pack_stream_finish(packer));
    assert_ok(cleat_unpack_stream_finish(through.unpacker));
    assert_int_equal(through.unpacked, LARGE_BYTES);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    assert_true(usage.ru_maxrss < 64 * 1024);
    cleat_pack_stream_close(packer);
    cleat_unpack_stream_close(through.unpacker);
    cleat_pack_dictionary_close(empty);
    free(piece.at);
}

static int read_repeated(void *context, size_t offset, void *to, size_t bytes) {
    return accessor_of(context).read(context, offset % ((blob *)context)->bytes, to, bytes);
}

TEST(windows_plan_alike_in_a_stream_and_ranges_reach_past_4_gib) {
    blob data = {0}, prose = make(PROSE, 4 * MIB + 1, 1);
    append_content(&data, ZEROS, 58 * MIB, 0);
    append(&data, prose.at, prose.bytes);
    append(&data, prose.at, prose.bytes);
    blob packed = pack_by(WHOLE, NULL, 0, data), streamed = pack_by(STREAM, NULL, 0, data);
    assert_same(streamed, packed);
    assert_int_equal(info_of(packed).dictionaries, 2);

    if (SIZE_MAX == UINT32_MAX)
        skip();
    size_t copies = 1000;
    cleat_packed_file *file;
    assert_ok(
        cleat_packed_file_open(&(cleat_accessor){&packed, .read = read_repeated}, copies * packed.bytes, NULL, &file));
    assert_true(copies * packed.bytes > UINT32_MAX);
    assert_int_equal(cleat_packed_file_size(file), copies * data.bytes);
    blob range = make(ZEROS, prose.bytes, 0);
    assert_ok(cleat_packed_file_read(NULL, file, copies * data.bytes - range.bytes, range.at, range.bytes));
    assert_same(range, prose);
    cleat_packed_file_close(file);
    blob all[] = {data, prose, packed, streamed, range};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        free(all[i].at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_than_4_gib_stream_in_bounded_memory),
        cmocka_unit_test(windows_plan_alike_in_a_stream_and_ranges_reach_past_4_gib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
