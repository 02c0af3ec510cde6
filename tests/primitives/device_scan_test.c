/* The kernels of scans and reductions, on the device that CLEAT_DEVICE names.
 * Usage: test_device_scan MOST_BYTES WORK...   where a work is a type and an operation: u32+ i8min f64max, or "all" */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "primitives/scan_reference.h"
#include "support/sorting.h"
#include "support/test.h"

enum { MARGIN_BYTES = 64, MARGIN_FILL = 0x5a };

static cleat_engine *engine;
static size_t most_bytes;
static scan_case works[3 * (CLEAT_F64 + 1)];
static size_t work_count;

/* A buffer with `bytes` of `content` from byte `at`, and filling around them. */
static cl_mem padded_buffer(const void *content, size_t at, size_t bytes, unsigned char **copy) {
    *copy = memset(malloc(at + bytes + MARGIN_BYTES), MARGIN_FILL, at + bytes + MARGIN_BYTES);
    if (content)
        memcpy(*copy + at, content, bytes);
    cl_mem buffer;
    assert_ok(cleat_buffer_create(engine, *copy, at + bytes + MARGIN_BYTES, &buffer));
    return buffer;
}

static void read_padded(cl_mem buffer, size_t at, size_t bytes, unsigned char *copy) {
    assert_ok(cleat_buffer_read(engine, buffer, 0, copy, at + bytes + MARGIN_BYTES));
    for (size_t i = 0; i < at + MARGIN_BYTES; i++)
        assert_int_equal(copy[i < at ? i : i + bytes], MARGIN_FILL);
}

/* Gives the scan's output, followed by the reduction's 8 bytes. `out_offset` is SIZE_MAX for a scan in place. */
static void *scan_and_reduce(scan_case test, const void *elements, size_t in_offset, size_t out_offset) {
    size_t size = cleat_type_size(test.type), bytes = test.count * size;
    size_t result_bytes = test.operation == CLEAT_SUM ? 8 : size;
    unsigned char *in_copy, *out_copy, *result_copy, *both = calloc(bytes + 16, 1);
    cl_mem in = padded_buffer(elements, in_offset * size, bytes, &in_copy);
    cl_mem result = padded_buffer(NULL, 3 * result_bytes, result_bytes, &result_copy);
    assert_ok(
        cleat_reduce_buffer(engine, result, 3, in, in_offset, test.count, test.type, test.operation, 0, NULL, NULL));
    read_padded(result, 3 * result_bytes, result_bytes, result_copy);
    assert_reduced(test, elements, result_copy + 3 * result_bytes);
    memcpy(both + bytes, result_copy + 3 * result_bytes, result_bytes);

    bool in_place = out_offset == SIZE_MAX;
    out_offset = in_place ? in_offset : out_offset;
    cl_mem out = padded_buffer(NULL, out_offset * size, bytes, &out_copy);
    assert_ok(cleat_scan_buffer(engine, in_place ? in : out, out_offset, in, in_offset, test.count, test.type,
                                test.operation, test.flags, 0, NULL, NULL));
    read_padded(in_place ? in : out, out_offset * size, bytes, out_copy);
    assert_scanned(test, elements, memcpy(both, out_copy + out_offset * size, bytes));

    cleat_buffer_release(in);
    cleat_buffer_release(out);
    cleat_buffer_release(result);
    free(in_copy);
    free(out_copy);
    free(result_copy);
    return both;
}

static void check_count(scan_case test, size_t count, uint64_t *seed) {
    uint64_t choice = next_random(seed);
    test.count = count;
    test.seed = choice >> 8;
    test.flags = choice & 1 ? CLEAT_EXCLUSIVE : 0;
    void *elements = elements_for(test);
    free(scan_and_reduce(test, elements, choice & 2 ? 0 : 3, choice & 4 ? SIZE_MAX : choice & 8 ? 16 : 1));
    free(elements);
}

/* Every tile and range is a power of two times 1, 5 or 11. */
TEST(counts_around_every_border_match_the_reference) {
    uint64_t seed = 1;
    for (size_t i = 0; i < work_count; i++) {
        size_t most = most_bytes / cleat_type_size(works[i].type);
        for (size_t count = 0; count < 3; count++)
            check_count(works[i], count, &seed);
        for (size_t power = 16; power * 11 < most; power *= power < 4096 ? 2 : 8)
            for (size_t times = 1; times <= 11; times += times < 5 ? 4 : 6)
                check_count(works[i], power * times + next_random(&seed) % 3 - 1, &seed);
        check_count(works[i], most, &seed);
    }
}

TEST(float_sums_have_the_same_bits_in_every_run_and_at_any_offset) {
    for (size_t i = 0; i < work_count; i++) {
        scan_case test = works[i];
        if (test.operation != CLEAT_SUM || test.type < CLEAT_F32)
            continue;
        test.count = most_bytes / cleat_type_size(test.type);
        void *elements = elements_for(test);
        void *first = scan_and_reduce(test, elements, 0, 0);
        for (size_t at = 0; at < 2; at++) {
            void *again = scan_and_reduce(test, elements, at, SIZE_MAX);
            assert_memory_equal(again, first, test.count * cleat_type_size(test.type) + 8);
            free(again);
        }
        free(first);
        free(elements);
    }
}

TEST(zeros_subnormals_infinities_and_nans_follow_the_rules) {
    static const double LISTS[][4] = {{-0.0, -0.0, 0.0, -0.0}, {0.0, -0.0, 0.0, 0.0},   {1, INFINITY, -INFINITY, 2},
                                      {3, -NAN, 5, -7},        {-INFINITY, 1, 2, -0.5}, {0x1p-149, 0x1p-140, 0, 0}};
    for (size_t i = 0; i < work_count; i++) {
        for (size_t list = 0; list < COUNT_OF(LISTS) && works[i].type >= CLEAT_F32; list++) {
            const double *wide = LISTS[list];
            float narrow[] = {(float)wide[0], (float)wide[1], (float)wide[2], (float)wide[3]};
            scan_case test = works[i];
            test.count = 4;
            test.seed = list;
            free(scan_and_reduce(test, test.type == CLEAT_F32 ? (const void *)narrow : wide, 0, 0));
        }
    }
}

static void add_works(const char *wanted) {
    static const char *const OPERATIONS[] = {[CLEAT_SUM] = "+", [CLEAT_MIN] = "min", [CLEAT_MAX] = "max"};
    const char *tuning = getenv("CLEAT_TUNING");
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++) {
        for (cleat_operation operation = CLEAT_SUM; operation <= CLEAT_MAX; operation++) {
            char name[16];
            (void)snprintf(name, sizeof name, "%s%s", cleat_type_name(type), OPERATIONS[operation]);
            if ((!strcmp(wanted, name) || !strcmp(wanted, "all")) && work_count < COUNT_OF(works))
                works[work_count++] = (scan_case){
                    .type = type, .operation = operation, .adds_as_floats = tuning && strstr(tuning, "doubles=0")};
        }
    }
}

int main(int argc, char **argv) {
    for (int i = 2; i < argc; i++)
        add_works(argv[i]);
    if (work_count == 0)
        return EXIT_FAILURE;
    most_bytes = strtoull(argv[1], NULL, 10);
    engine = open_device_or_skip();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_around_every_border_match_the_reference),
        cmocka_unit_test(float_sums_have_the_same_bits_in_every_run_and_at_any_offset),
        cmocka_unit_test(zeros_subnormals_infinities_and_nans_follow_the_rules),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(engine);
    return failures;
}
