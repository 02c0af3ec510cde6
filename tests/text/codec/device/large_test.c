/* More than 4 GiB on a GPU, both packed and unpacked, so that every offset passes 32 bits. */
#include <stdio.h>

#include "base/arithmetic.h"
#include "runtime/engine.h"
#include "twin.h"

static const size_t LARGE_BYTES = ((size_t)9 << 29) + 12345;

static cleat_engine *device;

typedef struct comparison {
    cl_mem buffer;
    size_t done;
    uint8_t piece[CLEAT_PIECE_BYTES];
} comparison;

/* Reading every piece back would take most of the test's time, and a misplaced block moves all that follow. */
static int compare_some(void *context, const void *bytes, size_t count) {
    comparison *with = context;
    if (with->done / MIB % 16 == 0 || count < 1000) {
        assert_ok(cleat_buffer_read(device, with->buffer, with->done, with->piece, count));
        assert_memory_equal(with->piece, bytes, count);
    }
    with->done += count;
    return 0;
}

TEST(more_than_4_gib_give_the_hosts_bytes_and_come_back) {
    static comparison with;
    blob part = make(PROSE, 3 * MIB + 1, 1);
    cleat_pack_dictionary *dictionary = trained_on(part, 16);
    append_content(&part, NOISE, 29 * (size_t)MIB, 2);
    size_t capacity = cleat_pack_bound(dictionary, 0, LARGE_BYTES), packed_bytes, bytes;
    cl_mem data, back;
    assert_ok(cleat_buffer_create(device, NULL, LARGE_BYTES, &data));
    assert_ok(cleat_buffer_create(device, NULL, LARGE_BYTES, &back));
    assert_ok(cleat_buffer_create(device, NULL, capacity, &with.buffer));
    for (size_t at = 0; at < LARGE_BYTES; at += bytes)
        assert_ok(cleat_buffer_write(device, data, at, part.at, bytes = cleat_min(LARGE_BYTES - at, part.bytes)));
    assert_ok(cleat_pack_buffer(device, dictionary, 0, data, 0, LARGE_BYTES, with.buffer, 0, capacity, &packed_bytes));
    assert_true(packed_bytes > UINT32_MAX);
    assert_ok(cleat_unpack_buffer(device, NULL, with.buffer, 0, packed_bytes, back, 0, LARGE_BYTES, &bytes));
    assert_int_equal(bytes, LARGE_BYTES);

    cleat_pack_stream *host;
    blob found = make(ZEROS, part.bytes, 0);
    assert_ok(cleat_pack_stream_open(NULL, dictionary, 0, compare_some, &with, &host));
    for (size_t at = 0; at < LARGE_BYTES; at += found.bytes) {
        found.bytes = cleat_min(LARGE_BYTES - at, part.bytes);
        assert_ok(cleat_pack_stream_feed(host, part.at, found.bytes));
        assert_ok(cleat_buffer_read(device, back, at, found.at, found.bytes));
        assert_same(found, (blob){part.at, found.bytes});
    }
    assert_ok(cleat_pack_stream_finish(host));
    assert_int_equal(with.done, packed_bytes);
    cleat_pack_stream_close(host);
    cleat_buffer_release(data);
    cleat_buffer_release(back);
    cleat_buffer_release(with.buffer);
    cleat_pack_dictionary_close(dictionary);
    free(part.at);
    free(found.at);
}

int main(void) {
    device = open_device();
    cleat_device *opened;
    assert_ok(cleat_engine_device(device, &opened));
    if (opened->traits.max_allocation_bytes < LARGE_BYTES + LARGE_BYTES / 100) {
        puts("skipped: the device has no buffers of more than 4 GiB");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(more_than_4_gib_give_the_hosts_bytes_and_come_back)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(device);
    return failures;
}
