/* Any bytes survive training, packing and unpacking, and a change to the packed bytes never gives other ones. */
#include "fuzz.h"
#include "text/codec/checksum.h"

static void assert_damage_shows(blob packed, blob data, uint64_t seed) {
    uint64_t draw = next_random(&seed);
    packed.at[draw % packed.bytes] ^= (uint8_t)(1 + (draw >> 32) % 255);
    blob back;
    assert_int_equal(unpack_by((way)(seed % WAYS), NULL, packed, &back), CLEAT_ERROR_DATA);
    assert_true(back.bytes <= data.bytes);
    assert_same(back, (blob){data.at, back.bytes});
    free(back.at);
}

static void assert_lines_survive(blob data) {
    cleat_string_table *lines, *back;
    cleat_packed_table *table;
    assert_ok(cleat_string_table_split_lines(data.at, data.bytes, &lines));
    assert_ok(cleat_packed_table_create(NULL, NULL, lines, &table));
    assert_ok(cleat_packed_table_unpack(table, &back));
    assert_int_equal(cleat_string_table_count(back), cleat_string_table_count(lines));
    for (size_t i = 0; i < cleat_string_table_count(lines); i++)
        assert_same(row_of(back, i), row_of(lines, i));
    cleat_string_table_close(back);
    cleat_packed_table_close(table);
    cleat_string_table_close(lines);
}

void fuzz(blob file) {
    /* Repeats make a dictionary pay. */
    blob data = copy_of(file.at, file.bytes);
    for (size_t i = 0; file.bytes && i < file.at[0] % 16u; i++)
        append(&data, file.at + i % file.bytes, file.bytes - i % file.bytes);
    blob packed = pack_by((way)(file.bytes % RANGES), NULL, 0, data);
    assert_unpacks(NULL, packed, data);
    assert_damage_shows(packed, data, cleat_crc(0, file.at, file.bytes));
    if (file.bytes % 4 == 0)
        assert_lines_survive(data);
    free(packed.at);
    free(data.at);
}
