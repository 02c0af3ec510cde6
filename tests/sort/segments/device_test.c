/* The segmented sort's kernels, on the device that CLEAT_DEVICE names. Usage: test_segments_device KEYS TYPE... */
#include <stdlib.h>
#include <string.h>

#include "sort/segments/batches.h"
#include "support/sorting.h"
#include "support/test.h"

/* Elements of the buffers that come before the batch's. */
enum { KEY_OFFSET = 5, OFFSETS_OFFSET = 2 };

static cleat_engine *engine;
static size_t key_count, type_count;
static cleat_type types[CLEAT_F64 + 1];

static cl_mem buffer_with(const void *content, size_t at, size_t count, cleat_type type) {
    size_t size = cleat_type_size(type);
    cl_mem buffer;
    assert_ok(cleat_buffer_create(engine, NULL, (at + count) * size, &buffer));
    assert_ok(cleat_buffer_write(engine, buffer, at * size, content, count * size));
    return buffer;
}

/* Returns the verdict. */
static uint64_t sort_in_buffers(batch *test) {
    size_t size = cleat_type_size(test->type);
    uint64_t outcome = UINT64_MAX, before[KEY_OFFSET] = {0};
    cl_mem keys = buffer_with(test->keys, KEY_OFFSET, test->count, test->type);
    cl_mem offsets = buffer_with(test->offsets, OFFSETS_OFFSET, test->segments + 1, test->offset_type);
    cl_mem verdict = buffer_with(&outcome, 0, 1, CLEAT_U64);
    assert_ok(cleat_sort_segments_buffer(engine, keys, KEY_OFFSET, test->count, test->type, offsets, OFFSETS_OFFSET,
                                         test->segments, test->offset_type, test->flags, verdict, 0, NULL, NULL));
    assert_ok(cleat_buffer_read(engine, keys, KEY_OFFSET * size, test->keys, test->count * size));
    assert_ok(cleat_buffer_read(engine, keys, 0, before, KEY_OFFSET * size));
    assert_memory_equal(before, (uint64_t[KEY_OFFSET]){0}, sizeof before);
    assert_ok(cleat_buffer_read(engine, verdict, 0, &outcome, sizeof outcome));
    cleat_buffer_release(keys);
    cleat_buffer_release(offsets);
    cleat_buffer_release(verdict);
    return outcome;
}

TEST(every_mix_of_lengths_is_sorted) {
    uint64_t seed = 0;
    for (size_t i = 0; i < type_count; i++) {
        for (length_mix mix = 0; mix < LENGTH_MIXES; mix++) {
            batch test = make_batch(key_count, types[i], mix, seed++);
            assert_int_equal(sort_in_buffers(&test), 0);
            assert_batch_sorted(&test);
            free_batch(&test);
        }
    }
}

TEST(host_keys_are_sorted_by_way_of_the_device) {
    for (length_mix mix = LENGTHS_TINY; mix <= LENGTHS_AT_BORDERS; mix++) {
        batch test = make_batch(key_count, types[0], mix, 100 + mix);
        assert_ok(sort_batch(engine, &test));
        assert_string_equal(cleat_last_engine(), cleat_engine_name(engine));
        assert_batch_sorted(&test);
        free_batch(&test);
    }
}

/* These have the most padding, and so fill the list of jobs. */
TEST(segments_just_past_a_border_fit_the_lists) {
    for (size_t length = 2; length < key_count / 2; length = length < 16 ? 17 : 4 * length - 3) {
        batch test = make_batch(key_count, types[0], LENGTHS_TINY, length);
        test.segments = key_count / length;
        test.offset_type = CLEAT_U64;
        uint64_t *offsets = realloc(test.offsets, (test.segments + 1) * sizeof *offsets);
        for (size_t i = 0; i <= test.segments; i++)
            offsets[i] = test.bounds[i] = i * length;
        test.offsets = (void *)offsets;
        assert_int_equal(sort_in_buffers(&test), 0);
        assert_batch_sorted(&test);
        free_batch(&test);
    }
}

TEST(the_first_bad_offset_is_reported_and_no_key_moves) {
    for (uint64_t seed = 0; seed < 9; seed++) {
        batch test = make_batch(key_count, types[0], LENGTHS_TINY, seed);
        const size_t places[] = {0, test.segments * 3 / 4, test.segments};
        size_t index = places[seed % 3];
        const int64_t bad[] = {-1, (int64_t)test.count + 1, index ? (int64_t)test.bounds[index - 1] - 1 : INT32_MIN};
        set_offset(&test, test.segments, INT32_MAX);
        set_offset(&test, index, bad[seed / 3]);
        assert_int_equal(sort_in_buffers(&test), index + 1);
        assert_batch_untouched(&test);
        free_batch(&test);
    }
}

/* Each pair is a good segment, and together they ask for far more work than good offsets can. */
TEST(offsets_that_go_back_and_forth_overrun_no_list) {
    for (size_t length = key_count; length > 16; length /= 3) {
        batch test = make_batch(key_count, types[0], LENGTHS_TINY, length);
        for (size_t i = 0; i <= test.segments; i++)
            set_offset(&test, i, (int64_t)(i % 2 * length));
        assert_int_equal(sort_in_buffers(&test), 3);
        assert_batch_untouched(&test);
        free_batch(&test);
    }
}

TEST(no_segments_are_good_whatever_the_offsets_hold) {
    batch test = make_batch(key_count, types[0], LENGTHS_TINY, 0);
    test.segments = 0;
    set_offset(&test, 0, -1);
    assert_int_equal(sort_in_buffers(&test), 0);
    assert_batch_untouched(&test);
    free_batch(&test);
}

int main(int argc, char **argv) {
    for (int i = 2; i < argc; i++)
        for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++)
            if (!strcmp(argv[i], cleat_type_name(type)) && type_count < COUNT_OF(types))
                types[type_count++] = type;
    if (type_count == 0)
        return EXIT_FAILURE;
    key_count = strtoull(argv[1], NULL, 10);
    engine = open_device_or_skip();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mix_of_lengths_is_sorted),
        cmocka_unit_test(host_keys_are_sorted_by_way_of_the_device),
        cmocka_unit_test(segments_just_past_a_border_fit_the_lists),
        cmocka_unit_test(the_first_bad_offset_is_reported_and_no_key_moves),
        cmocka_unit_test(offsets_that_go_back_and_forth_overrun_no_list),
        cmocka_unit_test(no_segments_are_good_whatever_the_offsets_hold),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(engine);
    return failures;
}
