/* Scans and reductions of host memory. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "primitives/host/host_array.h"
#include "primitives/host/pieces.h"
#include "primitives/scan_reference.h"
#include "support/test.h"

static void check(scan_case test) {
    size_t bytes = test.count * cleat_type_size(test.type);
    void *in = elements_for(test), *out = malloc(bytes + 1), *in_place = elements_for(test);
    assert_ok(cleat_scan(out, in, test.count, test.type, test.operation, test.flags));
    assert_scanned(test, in, out);
    assert_ok(cleat_scan(in_place, in_place, test.count, test.type, test.operation, test.flags));
    assert_memory_equal(in_place, out, bytes);

    void *result = malloc(test.operation == CLEAT_SUM ? sizeof(uint64_t) : cleat_type_size(test.type));
    assert_ok(cleat_reduce(result, in, test.count, test.type, test.operation));
    assert_reduced(test, in, result);
    free(result);
    free(in);
    free(out);
    free(in_place);
}

TEST(every_type_and_operation_matches_the_reference) {
    static const size_t COUNTS[] = {0, 1, 2, 3, 4, 5, 7, 8, 9, 33, 1000};
    uint64_t seed = 0;
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++)
        for (cleat_operation operation = CLEAT_SUM; operation <= CLEAT_MAX; operation++)
            for (unsigned flags = 0; flags <= CLEAT_EXCLUSIVE; flags += CLEAT_EXCLUSIVE)
                for (size_t i = 0; i < 6 * COUNT_OF(COUNTS); i++)
                    check((scan_case){COUNTS[i / 6], type, operation, flags, seed++, false});
}

TEST(threads_change_no_bit) {
    static const cleat_type TYPES[] = {CLEAT_I8, CLEAT_U64, CLEAT_F32, CLEAT_F64};
    for (size_t i = 0; i < 3 * COUNT_OF(TYPES); i++) {
        scan_case test = {3 * MIN_PIECE_ELEMENTS + i % 4, TYPES[i / 3], i % 3,
                          i % 2 * CLEAT_EXCLUSIVE,        3 - i % 3,    false};
        cleat_scan_request request = {test.count, test.type, test.operation, test.flags};
        void *in = elements_for(test), *alone = elements_for(test), *shared = elements_for(test);
        cleat_host_scan(request, 1, alone, in);
        assert_scanned(test, in, alone);
        cleat_host_scan(request, 3, shared, shared);
        assert_true(memcmp(shared, alone, test.count * cleat_type_size(test.type)) == 0);
        free(in);
        free(alone);
        free(shared);
    }
}

TEST(a_sum_of_floats_does_not_stall_where_floats_would) {
    float ones[] = {0x1p24f, 1, 1, 1, 1, 1, 1};
    assert_ok(cleat_scan(ones, ones, COUNT_OF(ones), CLEAT_F32, CLEAT_SUM, 0));
    assert_true(ones[6] == 0x1p24f + 6);
}

TEST(zeros_are_ordered_and_a_nan_stays) {
    const double in[] = {0.0, -0.0, 1, -NAN, -1};
    double out[COUNT_OF(in)];
    assert_ok(cleat_scan(out, in, COUNT_OF(in), CLEAT_F64, CLEAT_MIN, 0));
    assert_memory_equal(out, ((double[]){0.0, -0.0, -0.0, NAN, NAN}), sizeof out);
    assert_ok(cleat_scan(out, in, COUNT_OF(in), CLEAT_F64, CLEAT_MAX, CLEAT_EXCLUSIVE));
    assert_memory_equal(out, ((double[]){-INFINITY, 0.0, 0.0, 1, NAN}), sizeof out);
}

TEST(bad_arguments_are_refused_and_change_nothing) {
    int32_t data[4] = {1, 2, 3, 4};
    int64_t total = 7;
    const cleat_status BAD = CLEAT_ERROR_ARGUMENT;
    assert_fails(cleat_scan(data + 1, data, 3, CLEAT_I32, CLEAT_SUM, 0), BAD, "overlap");
    assert_fails(cleat_scan(data, data + 1, 2, CLEAT_I32, CLEAT_SUM, 0), BAD, "overlap");
    assert_fails(cleat_scan(NULL, data, 4, CLEAT_I32, CLEAT_SUM, 0), BAD, "NULL");
    assert_fails(cleat_scan(data, NULL, 4, CLEAT_I32, CLEAT_SUM, 0), BAD, "NULL");
    assert_fails(cleat_scan(data + 2, (char *)data + 1, 1, CLEAT_I32, CLEAT_SUM, 0), BAD, "aligned");
    assert_fails(cleat_scan(data, data, 4, (cleat_type)10, CLEAT_SUM, 0), BAD, "cleat_type");
    assert_fails(cleat_scan(data, data, 4, CLEAT_I32, (cleat_operation)3, 0), BAD, "cleat_operation");
    assert_fails(cleat_scan(data, data, 4, CLEAT_I32, CLEAT_SUM, CLEAT_DESCENDING), BAD, "flags");
    assert_fails(cleat_scan(data, data, SIZE_MAX / 2, CLEAT_I32, CLEAT_SUM, 0), BAD, "more than memory");
    assert_fails(cleat_reduce(NULL, data, 4, CLEAT_I32, CLEAT_MIN), BAD, "result is NULL");
    assert_fails(cleat_reduce(&total, NULL, 4, CLEAT_I32, CLEAT_SUM), BAD, "NULL");
    assert_memory_equal(data, ((int32_t[]){1, 2, 3, 4}), sizeof data);
    assert_int_equal(total, 7);
    assert_ok(cleat_scan(NULL, NULL, 0, CLEAT_I32, CLEAT_SUM, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_and_operation_matches_the_reference),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(a_sum_of_floats_does_not_stall_where_floats_would),
        cmocka_unit_test(zeros_are_ordered_and_a_nan_stays),
        cmocka_unit_test(bad_arguments_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
