/* String tables whose rows unpack alone. */
#include "harness.h"
#include "text/codec/checksum.h"
#include "text/codec/format.h"

static void assert_rows(const cleat_packed_table *table, const cleat_string_table *rows) {
    size_t count = cleat_string_table_count(rows);
    cleat_string_table *all;
    assert_ok(cleat_packed_table_unpack(table, &all));
    assert_true(cleat_packed_table_count(table) == count && cleat_string_table_count(all) == count);
    for (size_t row = count; row-- > 0;) {
        size_t found;
        blob expected = row_of(rows, row);
        assert_same(row_of(all, row), expected);
        blob room = make(ZEROS, row % 3 ? expected.bytes : expected.bytes / 2, 0);
        assert_ok(cleat_packed_table_row(table, row, room.bytes ? room.at : NULL, room.bytes, &found));
        assert_int_equal(found, expected.bytes);
        assert_same(room, (blob){expected.at, room.bytes});
        free(room.at);
    }
    assert_fails(cleat_packed_table_row(table, count, NULL, 0, &count), CLEAT_ERROR_ARGUMENT, "no row");
    cleat_string_table_close(all);
}

/* Packs the rows, and checks them before and after saving. Closes them, and returns the saved form. */
static blob round_trip(const cleat_pack_dictionary *dictionary, cleat_string_table *rows) {
    cleat_packed_table *table;
    size_t bytes;
    assert_ok(cleat_packed_table_create(NULL, dictionary, rows, &table));
    assert_rows(table, rows);
    assert_ok(cleat_packed_table_save(table, NULL, 0, &bytes));
    blob saved = make(ZEROS, bytes, 0);
    assert_ok(cleat_packed_table_save(table, saved.at, bytes, &bytes));
    cleat_packed_table_close(table);
    assert_ok(cleat_packed_table_load(saved.at, bytes, &table));
    assert_rows(table, rows);
    cleat_packed_table_close(table);
    cleat_string_table_close(rows);
    return saved;
}

static cleat_string_table *lines_of(blob text) {
    cleat_string_table *lines;
    assert_ok(cleat_string_table_split_lines(text.at, text.bytes, &lines));
    free(text.at);
    return lines;
}

TEST(rows_of_text_shrink_and_unpack_alone) {
    blob saved = round_trip(NULL, lines_of(make(PROSE, MIB, 1)));
    assert_true(saved.bytes < MIB / 2);
    free(saved.at);
}

TEST(empty_long_and_random_rows_round_trip) {
    blob text = make(BASES, 3 * BLOCK, 1);
    cleat_pack_dictionary *narrow = trained_on(text, 12);
    append(&text, "\n\n\nA\n", 5);
    append_content(&text, NOISE, 5000, 2);
    blob saved = round_trip(narrow, lines_of(text));
    assert_true(saved.bytes < BLOCK + 5000);
    free(saved.at);
    free(round_trip(narrow, lines_of(make(ZEROS, 0, 0))).at);
    free(round_trip(NULL, lines_of(make(ZEROS, 0, 0))).at);

    const int64_t offsets[] = {2, 10, 12};
    cleat_string_table *slice;
    assert_ok(cleat_string_table_wrap(&(cleat_string_column){"..ACGTACGTAC", 12, offsets, CLEAT_I64, 2}, &slice));
    free(round_trip(narrow, slice).at);
    cleat_pack_dictionary_close(narrow);
}

TEST(a_damaged_table_is_refused_or_stays_in_bounds) {
    blob saved = round_trip(NULL, lines_of(make(PROSE, 900, 1)));
    cleat_packed_table *table;
    for (size_t bit = 0; bit < 8 * saved.bytes; bit++) {
        blob copy = {0};
        append(&copy, saved.at, saved.bytes);
        assert_fails(cleat_packed_table_load(copy.at, bit / 8, &table), CLEAT_ERROR_DATA, "cut short");
        copy.at[bit / 8] ^= (uint8_t)(1u << bit % 8);
        assert_fails(cleat_packed_table_load(copy.at, copy.bytes, &table), CLEAT_ERROR_DATA, "damaged");
        assert_null(table);

        cleat_store_4(copy.at + copy.bytes - 4, cleat_crc(0, copy.at, copy.bytes - 4));
        cleat_string_table *rows = NULL;
        if (cleat_packed_table_load(copy.at, copy.bytes, &table) == CLEAT_OK)
            assert_ok(cleat_packed_table_unpack(table, &rows));
        cleat_string_table_close(rows);
        cleat_packed_table_close(table);
        free(copy.at);
    }
    free(saved.at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_text_shrink_and_unpack_alone),
        cmocka_unit_test(empty_long_and_random_rows_round_trip),
        cmocka_unit_test(a_damaged_table_is_refused_or_stays_in_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
