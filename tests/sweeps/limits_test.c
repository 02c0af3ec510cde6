/* Input past each limit of size. It lies on pages that cannot be read, and the process has little memory and time, so
 * a call that starts on the work before it refuses ends the test. Usage: test_sweep_limits [long] */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/accessor.h"
#include "support/test.h"

#define GIB ((size_t)1 << 30)

static char *unreadable;

static void refused(cleat_status status) {
    assert_true(status == CLEAT_ERROR_ARGUMENT || status == CLEAT_ERROR_MEMORY || status == CLEAT_ERROR_DATA);
    assert_true(strlen(cleat_last_error()) > 0);
}

TEST(counts_that_no_memory_holds_are_refused) {
    const size_t count = SIZE_MAX / 4;
    const cleat_status bad = CLEAT_ERROR_ARGUMENT;
    char *other = unreadable + 32 * GIB;
    assert_fails(cleat_sort(NULL, unreadable, count, CLEAT_I64, 0), bad, "memory can hold");
    assert_fails(cleat_sort_by_key(NULL, unreadable, other, 9, CLEAT_I32, count, 0), bad, "memory can hold");
    assert_fails(cleat_sort_segments(NULL, unreadable, 9, CLEAT_I32, other, count, CLEAT_I64, 0), bad, "memory can");
    assert_fails(cleat_scan(unreadable, unreadable, count, CLEAT_I64, CLEAT_SUM, 0), bad, "memory");
    assert_fails(cleat_array_add(unreadable, other, count, CLEAT_I64), bad, "memory");
    assert_fails(cleat_string_table_create((const char **)unreadable, NULL, count, &(cleat_string_table *){NULL}), bad,
                 "memory can hold");
    assert_int_equal(cleat_pack_bound(NULL, 0, SIZE_MAX), 0);
}

TEST(a_copy_past_the_memory_that_is_left_is_refused) {
    cleat_accessor keys = cleat_accessor_of(unreadable), other = cleat_accessor_of(unreadable + 32 * GIB);
    assert_fails(cleat_sort_accessor(NULL, &keys, GIB, CLEAT_I32, 0), CLEAT_ERROR_MEMORY, "memory");
    assert_fails(cleat_sort_by_key_accessor(NULL, &keys, &other, GIB, CLEAT_I32, 4, 0), CLEAT_ERROR_MEMORY, "memory");
    assert_fails(cleat_argsort_accessor(NULL, &keys, &other, GIB, CLEAT_I32, CLEAT_U32, 0), CLEAT_ERROR_MEMORY,
                 "memory");
}

TEST(more_keys_than_an_index_can_count_are_refused) {
    char *indices = unreadable + 32 * GIB;
    assert_fails(cleat_argsort(NULL, unreadable, indices, 2 * GIB + 1, CLEAT_U8, CLEAT_I32, 0), CLEAT_ERROR_ARGUMENT,
                 "i32");
    assert_fails(cleat_argsort(NULL, unreadable, indices, 4 * GIB + 1, CLEAT_U8, CLEAT_U32, 0), CLEAT_ERROR_ARGUMENT,
                 "u32");
}

TEST(more_than_1_gib_of_words_are_refused) {
    cleat_string_table *words;
    const int64_t offsets[] = {0, GIB / 2, GIB + 1};
    assert_ok(cleat_string_table_wrap(&(cleat_string_column){unreadable, GIB + 1, offsets, CLEAT_I64, 2}, &words));
    assert_fails(cleat_matcher_compile(words, 0, &(cleat_matcher *){NULL}), CLEAT_ERROR_ARGUMENT, "1 GiB");
    cleat_string_table_close(words);
}

/* Only the page with the header can be read. */
TEST(a_saved_form_with_gibibytes_behind_it_is_refused) {
    enum { ROOM = 64 << 10 };
    cleat_string_table *words;
    cleat_matcher *matcher;
    cleat_pack_dictionary *dictionary;
    size_t bytes;
    assert_int_equal(mprotect(unreadable, ROOM, PROT_READ | PROT_WRITE), 0);
    assert_ok(cleat_string_table_split_lines("word", 4, &words));
    assert_ok(cleat_matcher_compile(words, 0, &matcher));
    assert_ok(cleat_matcher_save(matcher, unreadable, ROOM, &bytes));
    refused(cleat_matcher_load(unreadable, 60 * GIB, &(cleat_matcher *){NULL}));
    assert_ok(cleat_pack_dictionary_create(words, &dictionary));
    assert_ok(cleat_pack_dictionary_save(dictionary, unreadable, ROOM, &bytes));
    refused(cleat_pack_dictionary_load(unreadable, 60 * GIB, &(cleat_pack_dictionary *){NULL}));
    cleat_pack_dictionary_close(dictionary);
    cleat_matcher_close(matcher);
    cleat_string_table_close(words);
}

TEST(more_than_2_to_the_31_keys_sort) {
    const size_t count = 2 * GIB + 1000;
    uint8_t *keys = memset(malloc(count), 7, count);
    keys[0] = keys[2 * GIB + 1] = 9;
    keys[count - 1] = 1;
    assert_ok(cleat_sort(NULL, keys, count, CLEAT_U8, 0));
    assert_true(keys[0] == 1 && keys[1] == 7 && keys[count - 2] == 9 && keys[count - 1] == 9);
    assert_int_equal(memcmp(keys + 1, keys + 2, count - 4), 0);
    free(keys);
}

int main(int count, char **words) {
    setenv("CLEAT_DEVICE", "host", 1);
    const struct CMUnitTest slow[] = {cmocka_unit_test(more_than_2_to_the_31_keys_sort)};
    if (count > 1 && strcmp(words[1], "long") == 0)
        return cmocka_run_group_tests(slow, NULL, NULL);

    unreadable = mmap(NULL, 64 * GIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (unreadable == MAP_FAILED || setrlimit(RLIMIT_DATA, &(struct rlimit){GIB / 16, GIB / 16}) != 0 ||
        setrlimit(RLIMIT_CPU, &(struct rlimit){1, 1}) != 0)
        return EXIT_FAILURE;
    const struct CMUnitTest quick[] = {
        cmocka_unit_test(counts_that_no_memory_holds_are_refused),
        cmocka_unit_test(a_copy_past_the_memory_that_is_left_is_refused),
        cmocka_unit_test(more_keys_than_an_index_can_count_are_refused),
        cmocka_unit_test(more_than_1_gib_of_words_are_refused),
        cmocka_unit_test(a_saved_form_with_gibibytes_behind_it_is_refused),
    };
    return cmocka_run_group_tests(quick, NULL, NULL);
}
