/* Validation, accessors and the record of choices, which need no device. */
#include <stdlib.h>
#include <string.h>

#include "runtime/programs/source.h"
#include "support/sorting.h"
#include "support/test.h"

typedef struct held {
    char *bytes;
    size_t readable_bytes;
} held;

static int read_held(void *context, size_t offset, void *to, size_t bytes) {
    const held *keys = context;
    if (bytes > CLEAT_PIECE_BYTES || offset + bytes > keys->readable_bytes)
        return 1;
    memcpy(to, keys->bytes + offset, bytes);
    return 0;
}

static int write_held(void *context, size_t offset, const void *from, size_t bytes) {
    memcpy(((held *)context)->bytes + offset, from, bytes);
    return 0;
}

TEST(bad_arguments_are_refused_by_name) {
    int64_t keys[] = {3, 2, 1};
    assert_fails(cleat_sort(NULL, NULL, 3, CLEAT_I64, 0), CLEAT_ERROR_ARGUMENT, "keys is NULL");
    assert_fails(cleat_sort(NULL, keys, 3, (cleat_type)99, 0), CLEAT_ERROR_ARGUMENT, "99 is not a cleat_type");
    assert_fails(cleat_sort(NULL, keys, 3, CLEAT_I64, 6), CLEAT_ERROR_ARGUMENT, "flags 0x6");
    assert_fails(cleat_sort(NULL, keys, SIZE_MAX / 4, CLEAT_I64, 0), CLEAT_ERROR_ARGUMENT, "more than memory");
    assert_fails(cleat_sort(NULL, (char *)keys + _Alignof(int64_t) / 2, 2, CLEAT_I64, 0), CLEAT_ERROR_ARGUMENT,
                 "not aligned");
    assert_fails(cleat_sort_accessor(NULL, NULL, 3, CLEAT_I64, 0), CLEAT_ERROR_ARGUMENT, "accessor");
    assert_int_equal(keys[0], 3);
    assert_ok(cleat_sort(NULL, NULL, 0, CLEAT_I64, 0));
}

TEST(the_host_takes_no_buffers) {
    cleat_engine *host;
    assert_ok(cleat_engine_open("host", &host));
    assert_int_not_equal(cleat_sort_buffer(host, NULL, 0, 0, CLEAT_U32, 0, 0, NULL, NULL), CLEAT_OK);
    assert_non_null(strstr(cleat_last_error(), "host"));
    cleat_engine_close(host);
}

TEST(auto_keeps_a_small_job_on_the_host_and_says_why) {
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++) {
        assert_sorts(NULL, 5000, type, KEYS_RANDOM_BITS, type % 2, type);
        assert_string_equal(cleat_last_engine(), "host");
        assert_non_null(strstr(cleat_last_reason(), type < CLEAT_I32 ? "8- and 16-bit" : "too few keys"));
    }
}

TEST(keys_behind_an_accessor_sort_or_stay_as_they_were) {
    static const size_t COUNTS[] = {2, 1024, 1025, 300001};
    for (size_t i = 0; i < COUNT_OF(COUNTS); i++) {
        size_t bytes = COUNTS[i] * sizeof(double);
        void *input = malloc(bytes);
        fill_keys(input, COUNTS[i], CLEAT_F64, KEYS_RANDOM_BITS, i);
        held keys = {memcpy(malloc(bytes), input, bytes), bytes - 1};
        cleat_accessor accessor = {&keys, read_held, write_held, NULL, NULL};
        assert_int_equal(cleat_sort_accessor(NULL, &accessor, COUNTS[i], CLEAT_F64, 0), CLEAT_ERROR_CALLBACK);
        assert_memory_equal(keys.bytes, input, bytes);

        keys.readable_bytes = bytes;
        assert_ok(cleat_sort_accessor(NULL, &accessor, COUNTS[i], CLEAT_F64, CLEAT_DESCENDING));
        assert_null(sort_mismatch(input, keys.bytes, COUNTS[i], CLEAT_F64, CLEAT_DESCENDING));
        free(keys.bytes);
        free(input);
    }
}

extern const char cleat_sort_tile_source[], cleat_sort_partition_source[], cleat_sort_segments_source[],
    cleat_stable_planned_source[], cleat_stable_chained_source[], cleat_scan_source[];

TEST(every_program_can_be_cached) {
    const char *const sources[] = {cleat_sort_tile_source,      cleat_sort_partition_source, cleat_sort_segments_source,
                                   cleat_stable_planned_source, cleat_stable_chained_source, cleat_scan_source};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_false(cleat_source_reads_files(sources[i], ""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_arguments_are_refused_by_name),
        cmocka_unit_test(the_host_takes_no_buffers),
        cmocka_unit_test(auto_keeps_a_small_job_on_the_host_and_says_why),
        cmocka_unit_test(keys_behind_an_accessor_sort_or_stay_as_they_were),
        cmocka_unit_test(every_program_can_be_cached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
