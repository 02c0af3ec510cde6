/* The segmented sort on the host, and its front. */
#include "base/accessor.h"
#include "sort/segments/batches.h"
#include "support/test.h"

static const cleat_status BAD = CLEAT_ERROR_ARGUMENT;

static cleat_engine *host;

static void check(size_t count, cleat_type type, length_mix mix, uint64_t seed) {
    batch test = make_batch(count, type, mix, seed);
    assert_ok(sort_batch(host, &test));
    assert_batch_sorted(&test);
    free_batch(&test);
}

TEST(every_type_and_mix_of_lengths_is_sorted) {
    uint64_t seed = 0;
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++)
        for (length_mix mix = 0; mix < 2 * LENGTH_MIXES; mix++)
            check(12000, type, mix % LENGTH_MIXES, seed++);
}

TEST(threads_share_short_segments_and_huge_ones) {
    for (length_mix mix = 0; mix < LENGTH_MIXES; mix++) {
        assert_ok(cleat_engine_set_limit(host, CLEAT_LIMIT_THREADS, 2 + mix % 3));
        check(mix == LENGTHS_AT_BORDERS ? 1400000 : 330000, CLEAT_I32, mix, mix);
    }
    assert_ok(cleat_engine_set_limit(host, CLEAT_LIMIT_THREADS, 0));
}

static int fail_to_read(void *context, size_t offset, void *to, size_t bytes) {
    (void)context, (void)offset, (void)to, (void)bytes;
    return 1;
}

static cleat_status sort_behind(const batch *test, const cleat_accessor *offsets) {
    cleat_accessor keys = cleat_accessor_of(test->keys);
    return cleat_sort_segments_accessor(host, &keys, test->count, test->type, offsets, test->segments,
                                        test->offset_type, test->flags);
}

TEST(keys_and_offsets_may_be_behind_accessors) {
    batch test = make_batch(200000, CLEAT_F64, LENGTHS_ANY, 1);
    cleat_accessor offsets = cleat_accessor_of(test.offsets);
    offsets.write = NULL;
    assert_fails(sort_behind(&test, NULL), BAD, "offsets");
    assert_int_equal(sort_behind(&test, &(cleat_accessor){.read = fail_to_read}), CLEAT_ERROR_CALLBACK);
    set_offset(&test, 2, -4);
    assert_fails(sort_behind(&test, &offsets), BAD, "offsets[2]");
    assert_batch_untouched(&test);
    set_offset(&test, 2, (int64_t)test.bounds[2]);
    assert_ok(sort_behind(&test, &offsets));
    assert_batch_sorted(&test);
    free_batch(&test);
}

static int32_t keys[6] = {6, 5, 4, 3, 2, 1};

static cleat_status sort_six(const void *offsets, size_t segments, cleat_type offset_type) {
    cleat_status status = cleat_sort_segments(host, keys, 6, CLEAT_I32, offsets, segments, offset_type, 0);
    assert_memory_equal(keys, ((int32_t[]){6, 5, 4, 3, 2, 1}), sizeof keys);
    return status;
}

TEST(bad_offsets_are_named_before_any_key_moves) {
    assert_fails(sort_six((int32_t[]){0, 4, 3, 6}, 3, CLEAT_I32), BAD, "offsets[2] is 3, less than the 4 before it");
    assert_fails(sort_six((int32_t[]){0, 4, 7}, 2, CLEAT_I32), BAD, "offsets[2] is 7, past the end of the 6 keys");
    assert_fails(sort_six((int32_t[]){-1, 4}, 1, CLEAT_I32), BAD, "offsets[0] is -1, which is negative");
    assert_fails(sort_six((int64_t[]){0, 4, INT64_MIN}, 2, CLEAT_I64), BAD, "negative");
    assert_fails(sort_six((uint32_t[]){0, UINT32_MAX}, 1, CLEAT_U32), BAD, "4294967295, past the end");
    assert_fails(sort_six((uint64_t[]){0, UINT64_MAX}, 1, CLEAT_U64), BAD, "past the end");
    assert_fails(sort_six((uint64_t[]){0, ((uint64_t)1 << 32) + 2}, 1, CLEAT_U64), BAD, "past the end");
}

TEST(bad_arguments_are_refused) {
    const int32_t offsets[] = {0, 6, 6};
    assert_fails(sort_six(offsets, 1, CLEAT_F32), BAD, "offset_type is f32");
    assert_fails(sort_six(offsets, 1, (cleat_type)77), BAD, "offset_type");
    assert_fails(sort_six(NULL, 1, CLEAT_I32), BAD, "offsets is NULL");
    assert_fails(sort_six((const char *)offsets + 1, 1, CLEAT_I32), BAD, "aligned");
    assert_fails(sort_six(offsets, SIZE_MAX, CLEAT_I32), BAD, "more than memory");
    assert_fails(sort_six(keys + 4, 1, CLEAT_I32), BAD, "overlap");
    assert_fails(cleat_sort_segments(host, NULL, 6, CLEAT_I32, offsets, 1, CLEAT_I32, 0), BAD, "keys is NULL");
    assert_fails(cleat_sort_segments(host, keys, 6, CLEAT_I32, offsets, 1, CLEAT_I32, 8), BAD, "flags");
}

TEST(there_may_be_nothing_to_sort) {
    assert_ok(sort_six(NULL, 0, CLEAT_I32));
    assert_ok(sort_six((int32_t[]){2, 2, 3, 4, 4}, 4, CLEAT_I32));
    assert_ok(sort_six((int32_t[]){6, 6}, 1, CLEAT_I32));
    assert_ok(cleat_sort_segments(host, NULL, 0, CLEAT_I32, (int32_t[]){0, 0}, 1, CLEAT_I32, 0));
    cleat_accessor accessor = cleat_accessor_of(keys);
    assert_ok(cleat_sort_segments_accessor(host, &accessor, 6, CLEAT_I32, NULL, 0, CLEAT_I32, 0));
}

int main(void) {
    if (cleat_engine_open("host", &host) != CLEAT_OK)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_and_mix_of_lengths_is_sorted),
        cmocka_unit_test(threads_share_short_segments_and_huge_ones),
        cmocka_unit_test(keys_and_offsets_may_be_behind_accessors),
        cmocka_unit_test(bad_offsets_are_named_before_any_key_moves),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(there_may_be_nothing_to_sort),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(host);
    return failures;
}
