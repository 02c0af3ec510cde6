/* Round trips, and what packing chooses. */
#include "harness.h"

/* Every way writes the same bytes, and every way reads them back. Frees the data, and returns what it packed to. */
static blob round_trip(const cleat_pack_dictionary *dictionary, unsigned flags, blob data) {
    blob packed = pack_by(WHOLE, dictionary, flags, data);
    for (way how = ACCESSORS; how <= STREAM; how++) {
        blob again = pack_by(how, dictionary, flags, data);
        assert_same(again, packed);
        free(again.at);
    }
    assert_unpacks(flags & CLEAT_PACK_SHARED ? dictionary : NULL, packed, data);
    free(data.at);
    return packed;
}

static size_t size_of(blob packed) {
    free(packed.at);
    return packed.bytes;
}

TEST(sizes_around_every_border_round_trip) {
    static const size_t BORDERS[] = {1, 16, 512, 4096, BLOCK, 2 * BLOCK, 4 * BLOCK, 9 * BLOCK};
    cleat_pack_dictionary *dictionaries[] = {prose_dictionary(12), prose_dictionary(16)};
    for (size_t border = 0; border < COUNT_OF(BORDERS); border++)
        for (size_t bytes = BORDERS[border] - 1; bytes <= BORDERS[border] + 1; bytes++) {
            set_frame_blocks(bytes % 2 ? 0 : 2);
            if (bytes <= 2 * BLOCK)
                free(round_trip(NULL, 0, make(bytes % CONTENTS, bytes, bytes)).at);
            free(round_trip(dictionaries[0], border % 2 ? CLEAT_PACK_SHARED : 0, make(PROSE, bytes, bytes)).at);
            free(round_trip(dictionaries[1], border % 2 ? 0 : CLEAT_PACK_SHARED, make(PROSE, bytes, bytes)).at);
        }
    set_frame_blocks(0);
    cleat_pack_dictionary_close(dictionaries[0]);
    cleat_pack_dictionary_close(dictionaries[1]);
}

TEST(random_bytes_hardly_grow) {
    static const size_t SIZES[] = {0, 1, 1000, BLOCK, BLOCK + 1, MIB + 1};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        size_t most = SIZES[i] + SIZES[i] / 2000 + 64;
        assert_in_range(size_of(round_trip(NULL, 0, make(NOISE, SIZES[i], i))), SIZES[i], most);
        assert_in_range(cleat_pack_bound(NULL, 0, SIZES[i]), SIZES[i], most);
    }
    assert_int_equal(cleat_pack_bound(NULL, 0, SIZE_MAX - 1000), 0);
}

TEST(a_dictionary_that_might_not_pay_is_left_out) {
    for (size_t prose = 64; prose < BLOCK; prose *= 2) {
        blob data = make(PROSE, prose, prose);
        append_content(&data, NOISE, 2 * BLOCK, prose);
        size_t bytes = data.bytes;
        assert_true(size_of(pack_by(WHOLE, NULL, 0, data)) <= cleat_pack_bound(NULL, 0, bytes));
        free(data.at);
    }
}

TEST(only_blocks_that_do_not_shrink_are_raw) {
    blob data = make(PROSE, 2 * BLOCK, 1);
    append_content(&data, NOISE, BLOCK, 2);
    append_content(&data, PROSE, BLOCK + 900, 3);
    blob packed = round_trip(NULL, 0, data);
    cleat_packed_info info = info_of(packed);
    assert_true(info.frames == 1 && info.blocks == 5 && info.raw_blocks == 1 && info.dictionaries == 1);
    assert_true(info.version == 1 && info.shared_dictionaries == 0);
    assert_in_range(info.dictionary_bytes, 1000, packed.bytes - BLOCK);
    free(packed.at);
}

TEST(content_that_changes_gets_new_dictionaries) {
    static const content KINDS[] = {PROSE, BASES, NOISE, ZEROS};
    blob mixed = {0};
    size_t apart = 0;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        blob part = make(KINDS[i], MIB + MIB / 4, i);
        apart += size_of(pack_by(WHOLE, NULL, 0, part));
        append(&mixed, part.at, part.bytes);
        free(part.at);
    }
    blob packed = pack_by(WHOLE, NULL, 0, mixed);
    assert_unpacks(NULL, packed, mixed);
    assert_int_equal(info_of(packed).dictionaries, 3);
    assert_true(size_of(packed) <= apart);
    free(mixed.at);
}

TEST(steady_content_keeps_its_dictionary_from_frame_to_frame) {
    set_frame_blocks(4);
    blob packed = round_trip(NULL, 0, make(BASES, 12 * BLOCK, 1));
    set_frame_blocks(0);
    cleat_packed_info info = info_of(packed);
    assert_true(info.frames == 3 && info.dictionaries == 3 && info.dictionary_bytes % 3 == 0);
    assert_true(size_of(packed) < 12 * BLOCK * 3 / 10);
}

TEST(threads_do_not_change_the_bytes) {
    blob data = make(PROSE, 3 * MIB, 1), packed[2];
    for (size_t i = 0; i < 2; i++) {
        assert_ok(cleat_engine_set_limit(NULL, CLEAT_LIMIT_THREADS, i ? 5 : 1));
        packed[i] = pack_by(WHOLE, NULL, 0, data);
        assert_unpacks(NULL, packed[i], data);
    }
    assert_ok(cleat_engine_set_limit(NULL, CLEAT_LIMIT_THREADS, 0));
    assert_same(packed[0], packed[1]);
    assert_true(size_of(packed[0]) < data.bytes * 35 / 100);
    free(packed[1].at);
    free(data.at);
}

TEST(a_shared_dictionary_repays_small_inputs) {
    blob sample = make(PROSE, MIB, 1);
    cleat_pack_dictionary *shared = trained_on(sample, 16);
    blob packed = round_trip(shared, CLEAT_PACK_SHARED, make(PROSE, 1000, 2));
    cleat_packed_info info = info_of(packed);
    assert_true(info.dictionaries == 0 && info.shared_dictionaries == 1);
    assert_int_equal(info.shared_id, cleat_pack_dictionary_id(shared));
    assert_true(size_of(packed) < 450);
    cleat_pack_dictionary_close(shared);
    free(sample.at);
}

TEST(a_word_list_that_would_not_help_does_once_extended) {
    cleat_pack_dictionary *words = dictionary_of((const char *[]){"the", "and", "nation", NULL});
    assert_true(size_of(round_trip(words, 0, make(PROSE, 2 * BLOCK, 1))) > 2 * BLOCK);
    assert_true(size_of(round_trip(words, CLEAT_PACK_EXTEND, make(PROSE, 2 * BLOCK, 1))) < BLOCK);
    cleat_pack_dictionary_close(words);
}

TEST(packed_data_end_to_end_unpacks_end_to_end) {
    static const size_t SIZES[] = {0, 70000, 0, 0, 1, 3 * BLOCK, 500, 0};
    blob data = {0}, packed = {0};
    set_frame_blocks(2);
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        blob part = make(i % 3 ? PROSE : BASES, SIZES[i], i), frames = pack_by(WHOLE, NULL, 0, part);
        append(&data, part.at, part.bytes);
        append(&packed, frames.at, frames.bytes);
        free(part.at);
        free(frames.at);
    }
    set_frame_blocks(0);
    assert_unpacks(NULL, packed, data);
    assert_int_equal(info_of(packed).frames, COUNT_OF(SIZES) + 1);
    free(data.at);
    free(packed.at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_around_every_border_round_trip),
        cmocka_unit_test(random_bytes_hardly_grow),
        cmocka_unit_test(a_dictionary_that_might_not_pay_is_left_out),
        cmocka_unit_test(only_blocks_that_do_not_shrink_are_raw),
        cmocka_unit_test(content_that_changes_gets_new_dictionaries),
        cmocka_unit_test(steady_content_keeps_its_dictionary_from_frame_to_frame),
        cmocka_unit_test(threads_do_not_change_the_bytes),
        cmocka_unit_test(a_shared_dictionary_repays_small_inputs),
        cmocka_unit_test(a_word_list_that_would_not_help_does_once_extended),
        cmocka_unit_test(packed_data_end_to_end_unpacks_end_to_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
