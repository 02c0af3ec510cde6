#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/folder.h"
#include "support/test.h"

#define BYTES(literal) literal, sizeof(literal) - 1

/* `joined` is the strings, each followed by '|'. Closes the table. */
static void expect_strings(cleat_string_table *table, const char *joined, size_t joined_bytes) {
    char found[256];
    size_t used = 0, count = cleat_string_table_count(table), length;
    for (size_t i = 0; i < count; i++) {
        const char *string = cleat_string_table_at(table, i, &length);
        memcpy(found + used, string, length);
        used += length;
        found[used++] = '|';
    }
    assert_int_equal(used, joined_bytes);
    assert_memory_equal(found, joined, used);
    assert_null(cleat_string_table_at(table, count, &length));
    assert_int_equal(length, 0);

    cleat_string_table *again;
    assert_ok(cleat_string_table_wrap(cleat_string_table_column(table), &again));
    assert_int_equal(cleat_string_table_count(again), count);
    cleat_string_table_close(again);
    cleat_string_table_close(table);
}

TEST(strings_are_copied_with_their_nuls_and_may_be_empty) {
    cleat_string_table *table;
    const char *strings[] = {"", "a\0b", "cd", NULL};
    assert_ok(cleat_string_table_create(strings, NULL, 3, &table));
    expect_strings(table, BYTES("|a|cd|"));
    assert_ok(cleat_string_table_create(strings, (size_t[]){0, 3, 1, 0}, 4, &table));
    expect_strings(table, BYTES("|a\0b|c||"));
    assert_ok(cleat_string_table_create(NULL, NULL, 0, &table));
    expect_strings(table, BYTES(""));

    assert_fails(cleat_string_table_create(strings, NULL, 4, &table), CLEAT_ERROR_ARGUMENT, "string 3 is NULL");
    assert_fails(cleat_string_table_create(strings, (size_t[]){1, SIZE_MAX}, 2, &table), CLEAT_ERROR_ARGUMENT,
                 "string 1");
    assert_null(table);
}

TEST(a_slice_of_an_arrow_column_is_wrapped_without_a_copy) {
    static const char TEXT[] = "..abc..";
    cleat_string_column columns[] = {{TEXT, 7, (int32_t[]){2, 2, 4, 5}, CLEAT_I32, 3},
                                     {TEXT, 5, (int64_t[]){2, 2, 4, 5}, CLEAT_I64, 3}};
    cleat_string_table *table;
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        assert_ok(cleat_string_table_wrap(&columns[i], &table));
        assert_ptr_equal(cleat_string_table_at(table, 2, NULL), TEXT + 4);
        expect_strings(table, BYTES("|ab|c|"));
    }
    assert_ok(cleat_string_table_wrap(&(cleat_string_column){.offset_type = CLEAT_I32}, &table));
    expect_strings(table, BYTES(""));
}

TEST(a_bad_column_is_refused_with_its_fault) {
    const struct {
        cleat_string_column column;
        const char *words;
    } cases[] = {
        {{"abc", 3, (int32_t[]){0, 2, 1}, CLEAT_I32, 2}, "offset 2 is 1, after 2"},
        {{"abc", 3, (int32_t[]){0, 2, 4}, CLEAT_I32, 2}, "run past the 3 bytes"},
        {{"abc", 3, (int64_t[]){0, 1LL << 32}, CLEAT_I64, 1}, "run past the 3 bytes"},
        {{"abc", 3, (int64_t[]){-1, 2}, CLEAT_I64, 1}, "negative"},
        {{"abc", 3, (int32_t[]){0, 1}, CLEAT_F32, 1}, "CLEAT_I32 or CLEAT_I64"},
        {{"abc", 3, (char *)(int32_t[]){0, 0, 0} + 1, CLEAT_I32, 1}, "aligned"},
        {{"abc", 3, (int32_t[]){0}, CLEAT_I32, SIZE_MAX}, "more than memory"},
        {{"abc", 3, NULL, CLEAT_I32, 1}, "offsets is NULL"},
        {{NULL, 3, (int32_t[]){0, 1}, CLEAT_I32, 1}, "bytes is NULL"},
    };
    cleat_string_table *table;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(cleat_string_table_wrap(&cases[i].column, &table), CLEAT_ERROR_ARGUMENT, cases[i].words);
}

TEST(lines_lose_only_their_endings_and_a_leading_mark) {
    const struct {
        const char *text;
        size_t bytes;
        const char *joined;
        size_t joined_bytes;
    } cases[] = {
        {BYTES(""), BYTES("")},
        {BYTES("\n"), BYTES("|")},
        {BYTES("\xef\xbb\xbf"), BYTES("")},
        {BYTES("\xef\xbb\xbfone\r\n\r\n\n\0\nlast"), BYTES("one|||\0|last|")},
        {BYTES("a\rb\r\r\nc\r"), BYTES("a\rb\r|c\r|")},
    };
    cleat_string_table *table;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(cleat_string_table_split_lines(cases[i].text, cases[i].bytes, &table));
        expect_strings(table, cases[i].joined, cases[i].joined_bytes);
        put_file("lines", cases[i].text, cases[i].bytes);
        assert_ok(cleat_string_table_read_lines("lines", &table));
        expect_strings(table, cases[i].joined, cases[i].joined_bytes);
    }
    assert_fails(cleat_string_table_read_lines("absent", &table), CLEAT_ERROR_FILE, "absent: No such file");
    assert_fails(cleat_string_table_read_lines(".", &table), CLEAT_ERROR_FILE, "directory");
}

TEST(lines_come_from_a_pipe_of_any_length) {
    FILE *pipe = popen("seq 100000", "r");
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", fileno(pipe));
    cleat_string_table *table;
    assert_ok(cleat_string_table_read_lines(path, &table));
    assert_int_equal(pclose(pipe), 0);
    assert_int_equal(cleat_string_table_count(table), 100000);
    assert_memory_equal(cleat_string_table_at(table, 54320, NULL), "54321", 5);
    cleat_string_table_close(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_are_copied_with_their_nuls_and_may_be_empty),
        cmocka_unit_test(a_slice_of_an_arrow_column_is_wrapped_without_a_copy),
        cmocka_unit_test(a_bad_column_is_refused_with_its_fault),
        folder_test(lines_lose_only_their_endings_and_a_leading_mark),
        cmocka_unit_test(lines_come_from_a_pipe_of_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
