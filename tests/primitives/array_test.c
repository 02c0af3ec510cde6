/* The bulk operations beside loops over one element at a time. The argument names the instruction set under test. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "primitives/elements.h"
#include "primitives/host/host_array.h"
#include "primitives/host/pieces.h"
#include "support/keys.h"
#include "support/test.h"

/* Around every vector, unrolled step and piece. */
static const size_t COUNTS[] = {0, 1, 3, 15, 16, 17, 31, 32, 33, 63, 65, 127, 129, 255, 256, 257, 1000, 4097, 131073};
enum { MARGIN_BYTES = 64 };

/* Random bits, but no NaN, whose bits arithmetic need not keep. */
static char *random_array(size_t count, cleat_type type, uint64_t seed) {
    size_t size = cleat_type_size(type);
    char *array = calloc(count * size + MARGIN_BYTES, 1);
    fill_keys(array, count + MARGIN_BYTES / size, type, is_real(type) ? KEYS_BELL : KEYS_RANDOM_BITS, seed);
    return array;
}

#define APPLY(update, x, y, s)                                                                                         \
    ((update) == CLEAT_UPDATE_FILL       ? (s)                                                                         \
     : (update) == CLEAT_UPDATE_COPY     ? (y)                                                                         \
     : (update) == CLEAT_UPDATE_ADD      ? (x) + (y)                                                                   \
     : (update) == CLEAT_UPDATE_SUBTRACT ? (x) - (y)                                                                   \
     : (update) == CLEAT_UPDATE_MULTIPLY ? (x) * (y)                                                                   \
     : (update) == CLEAT_UPDATE_SCALE    ? (x) * (s)                                                                   \
                                         : (x) + (y) * (s))

static void update_slowly(cleat_update update, void *out, const void *in, const void *scalar, size_t count,
                          cleat_type type) {
    size_t size = cleat_type_size(type);
    for (size_t i = 0; i < count; i++) {
        if (type == CLEAT_F32) {
            ((float *)out)[i] = APPLY(update, ((float *)out)[i], ((const float *)in)[i], *(const float *)scalar);
        } else if (type == CLEAT_F64) {
            ((double *)out)[i] = APPLY(update, ((double *)out)[i], ((const double *)in)[i], *(const double *)scalar);
        } else {
            uint64_t result =
                APPLY(update, integer_at(out, i, type), integer_at(in, i, type), integer_at(scalar, 0, type));
            memcpy((char *)out + i * size, &result, size);
        }
    }
}

static cleat_status update_fast(cleat_update update, void *out, const void *in, const void *scalar, size_t count,
                                cleat_type type) {
    switch (update) {
    case CLEAT_UPDATE_FILL:
        return cleat_array_fill(out, scalar, count, type);
    case CLEAT_UPDATE_COPY:
        return cleat_array_copy(out, in, count, type);
    case CLEAT_UPDATE_ADD:
        return cleat_array_add(out, in, count, type);
    case CLEAT_UPDATE_SUBTRACT:
        return cleat_array_subtract(out, in, count, type);
    case CLEAT_UPDATE_MULTIPLY:
        return cleat_array_multiply(out, in, count, type);
    case CLEAT_UPDATE_SCALE:
        return cleat_array_scale(out, scalar, count, type);
    default:
        return cleat_array_multiply_add(out, in, scalar, count, type);
    }
}

/* Both arrays and the scalar lie in one block, all of which is compared. */
static void check_updates(cleat_type type, size_t count, size_t out_at, size_t in_at) {
    size_t size = cleat_type_size(type), total = count + (out_at > in_at ? out_at : in_at);
    size_t bytes = total * size + MARGIN_BYTES;
    char *before = random_array(total, type, count), *expected = malloc(bytes), *actual = malloc(bytes);
    for (cleat_update update = 0; update < CLEAT_UPDATE_COUNT; update++) {
        memcpy(expected, before, bytes);
        memcpy(actual, before, bytes);
        update_slowly(update, expected + out_at * size, before + in_at * size, before + out_at * size, count, type);
        char *out = actual + out_at * size;
        assert_ok(update_fast(update, out, actual + in_at * size, out, count, type));
        if (memcmp(actual, expected, bytes) != 0)
            fail_msg("update %d of %zu %s at %zu from %zu", update, count, cleat_type_name(type), out_at, in_at);
    }
    free(before);
    free(expected);
    free(actual);
}

TEST(updates_match_a_plain_loop_and_stay_in_their_range) {
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++)
        for (size_t i = 0; i < COUNT_OF(COUNTS); i++)
            check_updates(type, COUNTS[i], 1, COUNTS[i] + 4);
    check_updates(CLEAT_F64, CLEAT_ARRAY_PARALLEL_BYTES / 8 + 5, CLEAT_ARRAY_PARALLEL_BYTES / 8 + 5, 0);
}

TEST(overlapping_input_is_read_before_it_is_written) {
    static const size_t SHIFTS[] = {0, 1, 7, 600, 4096, 8999};
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++) {
        for (size_t i = 0; i < COUNT_OF(SHIFTS); i++) {
            check_updates(type, 9000, SHIFTS[i], 0);
            check_updates(type, 9000, 0, SHIFTS[i]);
        }
    }
}

static void check_totals(const char *a, const char *b, size_t count, cleat_type type) {
    cleat_scalars sum, dot;
    assert_ok(cleat_array_sum(a, count, type, &sum));
    assert_ok(cleat_array_dot(a, b, count, type, &dot));
    uint64_t exact_sum = 0, exact_dot = 0;
    long double real_sum = 0, real_dot = 0, sum_size = 0, dot_size = 0;
    for (size_t i = 0; i < count; i++) {
        exact_sum += integer_at(a, i, type);
        exact_dot += integer_at(a, i, type) * integer_at(b, i, type);
        long double x = is_real(type) ? real_at(a, i, type) : 0, y = is_real(type) ? real_at(b, i, type) : 0;
        real_sum += x;
        real_dot += x * y;
        sum_size += fabsl(x);
        dot_size += fabsl(x * y);
    }
    if (is_real(type)) {
        assert_true(fabsl(sum.floats[0] - real_sum) <= 1e-13L * sum_size);
        assert_true(fabsl(dot.floats[0] - real_dot) <= 1e-13L * dot_size);
    } else {
        assert_int_equal(sum.integers[0], exact_sum);
        assert_int_equal(dot.integers[0], exact_dot);
    }
}

TEST(totals_are_wide_and_accurate) {
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++) {
        for (size_t i = 0; i < COUNT_OF(COUNTS); i++) {
            char *a = random_array(COUNTS[i], type, 1), *b = random_array(COUNTS[i], type, 2);
            check_totals(a, b, COUNTS[i], type);
            if (!is_real(type))
                check_totals(memset(a, is_signed(type) ? 0x80 : 0xff, COUNTS[i] * cleat_type_size(type)), a, COUNTS[i],
                             type);
            free(a);
            free(b);
        }
    }
}

/* The order of docs/memory.md, for one piece. */
static double sum_in_order(const double *values, size_t count) {
    double sums[32] = {0};
    for (size_t i = 0; i < count; i++)
        sums[i % 32] += values[i];
    for (size_t half = 16; half; half /= 2)
        for (size_t i = 0; i < half; i++)
            sums[i] += sums[i + half];
    return sums[0];
}

TEST(a_sum_has_one_order_whatever_the_vectors_and_threads) {
    enum { PIECE = 1 << 17, PIECES = 6, COUNT = (PIECES - 1) * PIECE + 77 };
    double *values = (double *)random_array(COUNT, CLEAT_F64, 3), pieces[PIECES];
    for (size_t i = 0; i < COUNT; i++)
        values[i] /= 3;
    for (size_t i = 0; i < PIECES; i++)
        pieces[i] = sum_in_order(values + i * PIECE, i + 1 < PIECES ? PIECE : COUNT % PIECE);
    double expected = sum_in_order(pieces, PIECES);
    for (unsigned threads = 1; threads <= 3; threads++) {
        cleat_scalars total = cleat_host_total((cleat_array_job){CLEAT_F64, COUNT, threads}, values, NULL);
        assert_memory_equal(total.floats, &expected, sizeof expected);
    }
    free(values);
}

TEST(min_and_max_are_the_ends_of_the_sorted_array) {
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++) {
        for (size_t i = 1; i < COUNT_OF(COUNTS); i++) {
            size_t size = cleat_type_size(type), count = COUNTS[i];
            char *array = random_array(count, type, i), min[8], max[8];
            assert_ok(cleat_array_min_max(array, count, type, min, max));
            assert_ok(cleat_sort(NULL, array, count, type, 0));
            assert_memory_equal(min, array, size);
            assert_memory_equal(max, array + (count - 1) * size, size);
            /* Now the greatest is the last. */
            assert_ok(cleat_array_min_max(array, count, type, NULL, min));
            assert_memory_equal(min, max, size);
            free(array);
        }
    }
}

TEST(a_nan_anywhere_wins_and_zeros_have_signs) {
    static float values[140000];
    enum { COUNT = sizeof values / sizeof *values };
    float min, max;
    for (size_t at = 0; at < COUNT; at += at < 70 ? 1 : 9999) {
        values[at] = at % 2 ? NAN : -NAN;
        assert_ok(cleat_array_min_max(values, COUNT, CLEAT_F32, &min, &max));
        assert_true(isnan(min) && isnan(max));
        values[at] = -0.0F;
        assert_ok(cleat_array_min_max(values, COUNT, CLEAT_F32, &min, &max));
        assert_true(min == 0 && signbit(min) && max == 0 && !signbit(max));
        values[at] = 0;
    }
}

TEST(bad_arguments_are_named_and_change_nothing) {
    int32_t values[] = {1, 2, 3}, one = 1;
    assert_fails(cleat_array_add(NULL, values, 3, CLEAT_I32), CLEAT_ERROR_ARGUMENT, "out is NULL");
    assert_fails(cleat_array_add(values, NULL, 3, CLEAT_I32), CLEAT_ERROR_ARGUMENT, "in is NULL");
    assert_fails(cleat_array_add(values, (char *)values + 1, 2, CLEAT_I32), CLEAT_ERROR_ARGUMENT, "not aligned");
    assert_fails(cleat_array_fill(values, &one, SIZE_MAX / 2, CLEAT_I32), CLEAT_ERROR_ARGUMENT, "no memory holds");
    assert_fails(cleat_array_fill(values, NULL, 3, CLEAT_I32), CLEAT_ERROR_ARGUMENT, "value is NULL");
    assert_fails(cleat_array_scale(values, &one, 3, (cleat_type)99), CLEAT_ERROR_ARGUMENT, "not a cleat_type");
    assert_fails(cleat_array_sum(values, 3, CLEAT_I32, NULL), CLEAT_ERROR_ARGUMENT, "total is NULL");
    assert_fails(cleat_array_dot(values, NULL, 3, CLEAT_I32, &one), CLEAT_ERROR_ARGUMENT, "b is NULL");
    assert_fails(cleat_array_min_max(values, 0, CLEAT_I32, &one, &one), CLEAT_ERROR_ARGUMENT, "empty");
    assert_ok(cleat_array_copy(NULL, NULL, 0, CLEAT_I32));
    assert_memory_equal(values, ((int32_t[]){1, 2, 3}), sizeof values);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], cleat_isa_name(cleat_cpu_isa())) != 0) {
        printf("skipped: this processor has no %s\n", argv[1]);
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(updates_match_a_plain_loop_and_stay_in_their_range),
        cmocka_unit_test(overlapping_input_is_read_before_it_is_written),
        cmocka_unit_test(totals_are_wide_and_accurate),
        cmocka_unit_test(a_sum_has_one_order_whatever_the_vectors_and_threads),
        cmocka_unit_test(min_and_max_are_the_ends_of_the_sorted_array),
        cmocka_unit_test(a_nan_anywhere_wins_and_zeros_have_signs),
        cmocka_unit_test(bad_arguments_are_named_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
