/* Each allocation of the library fails in turn. */
#include "harness.h"
#include "support/failing_memory.h"

static blob text, packed, room;
static cleat_string_table *lines;

static int ignore(void *context, const void *bytes, size_t count) {
    (void)context, (void)bytes, (void)count;
    return 0;
}

static cleat_status pack_with_words(void) {
    cleat_pack_dictionary *words = NULL;
    cleat_pack_stream *stream = NULL;
    cleat_status status;
    if (!(status = cleat_pack_dictionary_create(lines, &words)) &&
        !(status = cleat_pack_stream_open(NULL, words, CLEAT_PACK_EXTEND, ignore, NULL, &stream)) &&
        !(status = cleat_pack_stream_feed(stream, text.at, 2000)))
        status = cleat_pack_stream_finish(stream);
    cleat_pack_stream_close(stream);
    cleat_pack_dictionary_close(words);
    return status;
}

static cleat_status unpack_every_way(void) {
    cleat_status status = CLEAT_OK;
    for (way how = WHOLE; status == CLEAT_OK && how < WAYS; how++) {
        blob back;
        if ((status = unpack_by(how, NULL, packed, &back)) == CLEAT_OK)
            assert_same(back, text);
        free(back.at);
    }
    return status;
}

static cleat_status use_a_table(void) {
    cleat_packed_table *table = NULL, *loaded = NULL;
    cleat_string_table *rows = NULL;
    size_t bytes;
    cleat_status status;
    if (!(status = cleat_packed_table_create(NULL, NULL, lines, &table)) &&
        !(status = cleat_packed_table_save(table, room.at, room.bytes, &bytes)) &&
        !(status = cleat_packed_table_load(room.at, bytes, &loaded)))
        status = cleat_packed_table_unpack(loaded, &rows);
    cleat_string_table_close(rows);
    cleat_packed_table_close(loaded);
    cleat_packed_table_close(table);
    return status;
}

TEST(running_out_of_memory_is_an_error) {
    cleat_status (*const uses[])(void) = {pack_with_words, unpack_every_way, use_a_table};
    for (size_t use = 0; use < COUNT_OF(uses); use++)
        for (long failing = 0;; failing++) {
            allocations_left = failing;
            cleat_status status = uses[use]();
            if (allocations_left >= 0) {
                assert_ok(status);
                assert_true(failing > 20);
                break;
            }
            assert_fails(status, CLEAT_ERROR_MEMORY, "memory");
        }
}

int main(void) {
    text = make(PROSE, 2 * BLOCK + 1, 1);
    packed = pack_by(WHOLE, NULL, 0, text);
    room = make(ZEROS, BLOCK, 0);
    assert_ok(cleat_string_table_split_lines(text.at, 2000, &lines));
    const struct CMUnitTest tests[] = {cmocka_unit_test(running_out_of_memory_is_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
