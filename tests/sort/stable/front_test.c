/* The stable sorts' front, on the host: what it refuses, and accessors. */
#include <math.h>
#include <string.h>

#include "base/accessor.h"
#include "sort/stable/trial.h"
#include "support/test.h"

#define assert_refused(call, words) assert_fails(call, CLEAT_ERROR_ARGUMENT, words)

static cleat_engine *host;

TEST(ties_and_nans_keep_their_order_in_both_directions) {
    const float keys[] = {NAN, 2, 0.0f, -NAN, 2, -0.0f, -INFINITY, NAN};
    const int32_t ascending[] = {6, 5, 2, 1, 4, 0, 3, 7};
    const int32_t descending[] = {1, 4, 2, 5, 6, 0, 3, 7};
    int32_t order[COUNT_OF(keys)];
    assert_ok(cleat_argsort(NULL, keys, order, COUNT_OF(keys), CLEAT_F32, CLEAT_I32, 0));
    assert_memory_equal(order, ascending, sizeof order);
    assert_ok(cleat_argsort(NULL, keys, order, COUNT_OF(keys), CLEAT_F32, CLEAT_I32, CLEAT_DESCENDING));
    assert_memory_equal(order, descending, sizeof order);
}

TEST(payloads_need_no_alignment) {
    int16_t keys[] = {3, -1, 3, -7};
    char words[] = ".pearlimeplumkiwi";
    assert_ok(cleat_sort_by_key(host, keys, words + 1, 4, CLEAT_I16, 4, 0));
    assert_string_equal(words, ".kiwilimepearplum");
}

TEST(every_type_sorts_in_memory_and_behind_accessors) {
    static const size_t COUNTS[] = {0, 1, 2, 100, 3001};
    static const size_t VALUE_BYTES[] = {4, 8, 4, 8, 1, 7, 500};
    uint64_t seed = 1;
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++)
        for (size_t c = 0; c < COUNT_OF(COUNTS); c++)
            for (size_t v = 0; v < COUNT_OF(VALUE_BYTES); v++) {
                uint64_t random = next_random(&seed);
                trial run = trial_open((trial){.count = COUNTS[c],
                                               .type = type,
                                               .value_bytes = VALUE_BYTES[v],
                                               .is_argsort = v < 2,
                                               .shape = (key_shape)(random % KEY_SHAPES),
                                               .flags = random >> 63,
                                               .seed = random});
                assert_ok(trial_sort(&run, host));
                assert_trial_sorted(&run);
                assert_ok(trial_sort_accessors(&run, host));
                assert_trial_sorted(&run);
                trial_close(&run);
            }
}

TEST(nothing_needs_no_memory) {
    assert_ok(cleat_sort_by_key(host, NULL, NULL, 0, CLEAT_U32, 4, 0));
    assert_ok(cleat_argsort(host, NULL, NULL, 0, CLEAT_U32, CLEAT_I32, 0));
}

TEST(bad_pairs_are_refused_and_left_alone) {
    const uint32_t input[] = {8, 7, 6, 5, 4, 3, 2, 1};
    uint32_t words[COUNT_OF(input)];
    memcpy(words, input, sizeof words);
    assert_refused(cleat_sort_by_key(host, words, words, 4, CLEAT_U32, 4, 0), "the keys and the payloads overlap");
    assert_refused(cleat_sort_by_key(host, words, words + 3, 4, CLEAT_U32, 4, 0), "overlap");
    assert_refused(cleat_sort_by_key(host, words + 4, words, 4, CLEAT_U32, 5, 0), "overlap");
    assert_refused(cleat_sort_by_key(host, NULL, words, 4, CLEAT_U32, 4, 0), "keys is NULL");
    assert_refused(cleat_sort_by_key(host, words, NULL, 4, CLEAT_U32, 4, 0), "payloads is NULL");
    assert_refused(cleat_sort_by_key(host, (char *)words + 1, words + 4, 2, CLEAT_U32, 4, 0), "not aligned");
    assert_refused(cleat_sort_by_key(host, words, words + 4, 4, CLEAT_U32, 0, 0), "payload_bytes is 0");
    assert_refused(cleat_sort_by_key(host, words, words + 4, 4, CLEAT_U32, SIZE_MAX / 2, 0), "more than memory");
    assert_refused(cleat_sort_by_key(host, words, words + 4, 4, (cleat_type)99, 4, 0), "not a cleat_type");
    assert_refused(cleat_sort_by_key(host, words, words + 4, 4, CLEAT_U32, 4, 2), "flags");
    assert_memory_equal(words, input, sizeof words);
    assert_ok(cleat_sort_by_key(host, words, words + 4, 4, CLEAT_U32, 4, 0));
    assert_memory_equal(words, ((uint32_t[]){5, 6, 7, 8, 1, 2, 3, 4}), sizeof words);
}

TEST(bad_indices_are_refused_and_left_alone) {
    const uint64_t input[] = {4, 3, 2, 1};
    uint64_t words[COUNT_OF(input)];
    memcpy(words, input, sizeof words);
    assert_refused(cleat_argsort(host, words, words, 4, CLEAT_U64, CLEAT_U64, 0), "the keys and the indices overlap");
    assert_refused(cleat_argsort(host, input, NULL, 4, CLEAT_U64, CLEAT_U64, 0), "indices is NULL");
    assert_refused(cleat_argsort(host, input, (char *)words + _Alignof(int64_t) / 2, 2, CLEAT_U64, CLEAT_I64, 0),
                   "not aligned");
    static const cleat_type NO_INDICES[] = {CLEAT_U8, CLEAT_I16, CLEAT_F32, CLEAT_F64, (cleat_type)99};
    for (size_t i = 0; i < COUNT_OF(NO_INDICES); i++)
        assert_refused(cleat_argsort(host, input, words, 4, CLEAT_U64, NO_INDICES[i], 0),
                       "and must be i32, u32, i64 or u64");

#if SIZE_MAX > UINT32_MAX
    /* The greatest counts get as far as the next check. */
    size_t two_gibi = (size_t)1 << 31;
    assert_refused(cleat_argsort(host, NULL, words, two_gibi, CLEAT_U8, CLEAT_I32, 0), "keys is NULL");
    assert_refused(cleat_argsort(host, NULL, words, two_gibi + 1, CLEAT_U8, CLEAT_I32, 0), "64-bit");
    assert_refused(cleat_argsort(host, NULL, words, 2 * two_gibi, CLEAT_U8, CLEAT_U32, 0), "keys is NULL");
    assert_refused(cleat_argsort(host, NULL, words, 2 * two_gibi + 1, CLEAT_U8, CLEAT_U32, 0), "64-bit");
#endif
    assert_memory_equal(words, input, sizeof words);
}

static int fail_to_read(void *context, size_t offset, void *to, size_t bytes) {
    (void)context, (void)offset, (void)to, (void)bytes;
    return 1;
}

TEST(bad_accessors_change_nothing) {
    int32_t keys[] = {2, 1};
    int32_t payloads[] = {20, 10};
    cleat_accessor of_keys = cleat_accessor_of(keys);
    cleat_accessor of_payloads = cleat_accessor_of(payloads);
    assert_refused(cleat_sort_by_key_accessor(host, &of_keys, &of_keys, 2, CLEAT_I32, 4, 0), "overlap");
    assert_refused(cleat_argsort_accessor(host, &of_keys, &of_keys, 2, CLEAT_I32, CLEAT_I32, 0), "overlap");
    assert_refused(cleat_sort_by_key_accessor(host, &of_keys, NULL, 2, CLEAT_I32, 4, 0), "accessor of the payloads");
    of_payloads.read = fail_to_read;
    assert_fails(cleat_sort_by_key_accessor(host, &of_keys, &of_payloads, 2, CLEAT_I32, 4, 0), CLEAT_ERROR_CALLBACK,
                 "read failed");
    of_keys.write = NULL;
    assert_refused(cleat_sort_by_key_accessor(host, &of_keys, &of_payloads, 2, CLEAT_I32, 4, 0),
                   "accessor of the keys");
    assert_true(keys[0] == 2 && keys[1] == 1 && payloads[0] == 20 && payloads[1] == 10);
}

TEST(the_host_has_no_buffers) {
    cl_event done = (cl_event)&host;
    assert_int_not_equal(cleat_argsort_buffer(host, NULL, 0, NULL, 0, 1, CLEAT_U32, CLEAT_U32, 0, 0, NULL, &done),
                         CLEAT_OK);
    assert_null(done);
}

int main(void) {
    assert_ok(cleat_engine_open("host", &host));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ties_and_nans_keep_their_order_in_both_directions),
        cmocka_unit_test(payloads_need_no_alignment),
        cmocka_unit_test(every_type_sorts_in_memory_and_behind_accessors),
        cmocka_unit_test(nothing_needs_no_memory),
        cmocka_unit_test(bad_pairs_are_refused_and_left_alone),
        cmocka_unit_test(bad_indices_are_refused_and_left_alone),
        cmocka_unit_test(bad_accessors_change_nothing),
        cmocka_unit_test(the_host_has_no_buffers),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(host);
    return failures;
}
