/* Numbers of 64 bits at the least alignment that C gives them, which on 32-bit x86 is 4 bytes. */
#include <string.h>

#include "support/keys.h"
#include "support/test.h"

enum { COUNT = 5000 };

static _Alignas(64) struct {
    char before;
    int64_t input[COUNT], keys[COUNT], others[COUNT];
} placed;

static void fill(cleat_type type) {
    fill_keys(placed.input, COUNT, type, KEYS_RANDOM_BITS, type);
    memcpy(placed.keys, placed.input, sizeof placed.keys);
}

TEST(they_are_sorted) {
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++) {
        fill(type);
        assert_ok(cleat_sort(NULL, placed.keys, COUNT, type, 0));
        assert_null(sort_mismatch(placed.input, placed.keys, COUNT, type, 0));

        fill(type);
        assert_ok(cleat_sort_by_key(NULL, placed.keys, placed.others, COUNT, type, sizeof(int64_t), 0));
        assert_null(sort_mismatch(placed.input, placed.keys, COUNT, type, 0));

        fill(type);
        placed.others[0] = 0;
        placed.others[1] = COUNT;
        assert_ok(cleat_sort_segments(NULL, placed.keys, COUNT, type, placed.others, 1, CLEAT_I64, 0));
        assert_null(sort_mismatch(placed.input, placed.keys, COUNT, type, 0));
    }
}

TEST(they_hold_indices) {
    for (size_t i = 0; i < COUNT; i++)
        placed.keys[i] = -(int64_t)i;
    assert_ok(cleat_argsort(NULL, placed.keys, placed.others, COUNT, CLEAT_I64, CLEAT_I64, 0));
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(placed.others[i], COUNT - 1 - i);
}

TEST(they_are_added_and_scanned) {
    for (size_t i = 0; i < COUNT; i++)
        placed.keys[i] = placed.input[i] = (int64_t)i;
    assert_ok(cleat_array_add(placed.keys, placed.input, COUNT, CLEAT_I64));
    assert_ok(cleat_scan(placed.others, placed.keys, COUNT, CLEAT_I64, CLEAT_SUM, 0));
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(placed.others[i], i * (i + 1));
}

TEST(they_are_the_offsets_of_strings) {
    memcpy(placed.others, (int64_t[]){0, 1, 3}, 3 * sizeof(int64_t));
    cleat_string_table *table;
    size_t length;
    assert_ok(cleat_string_table_wrap(&(cleat_string_column){"abc", 3, placed.others, CLEAT_I64, 2}, &table));
    assert_memory_equal(cleat_string_table_at(table, 1, &length), "bc", 2);
    assert_int_equal(length, 2);
    cleat_string_table_close(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_are_sorted),
        cmocka_unit_test(they_hold_indices),
        cmocka_unit_test(they_are_added_and_scanned),
        cmocka_unit_test(they_are_the_offsets_of_strings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
