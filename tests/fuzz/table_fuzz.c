/* Saved packed tables, as they are and with their checksums made valid, against docs/format.md. */
#include "records.h"
#include "text/codec/checksum.h"

enum { COUNTS_BYTES = 16, MARK_BYTES = 4, CHECKSUM_BYTES = 4 };

static void assert_row(const cleat_packed_table *table, size_t index, blob expected) {
    /* All of it, and then only a part. */
    for (size_t share = 1; share <= 3; share += 2) {
        blob row = {malloc(expected.bytes / share + 1), expected.bytes / share};
        size_t length;
        assert_ok(cleat_packed_table_row(table, index, row.at + 1, row.bytes, &length));
        assert_int_equal(length, expected.bytes);
        assert_same((blob){row.at + 1, row.bytes}, (blob){expected.at, row.bytes});
        free(row.at);
    }
}

static void assert_rows_of(blob file, const cleat_packed_table *table) {
    uint8_t *record = file.at + CLEAT_HEADER_BYTES;
    cleat_head head = cleat_head_load(record);
    cleat_pack_dictionary *dictionary;
    cleat_string_table *all;
    assert_ok(cleat_pack_dictionary_parse(record + CLEAT_HEAD_BYTES, head.size, &dictionary));
    assert_ok(cleat_packed_table_unpack(table, &all));
    size_t count = cleat_load_8(record + cleat_record_bytes(head));
    assert_int_equal(cleat_string_table_count(all), count);
    uint8_t *marks = record + cleat_record_bytes(head) + COUNTS_BYTES, *rows = marks + count * MARK_BYTES;
    for (size_t i = 0, start = 0; i < count; i++) {
        uint32_t mark = cleat_load_4(marks + i * MARK_BYTES);
        blob stored = {rows + start, mark / 2 - start}, row = copy_of(stored.at, mark % 2 ? stored.bytes : 0);
        if (mark % 2 == 0)
            append_tokens(&row, dictionary, stored);
        assert_same(row_of(all, i), row);
        assert_row(table, i, row);
        start = mark / 2;
        free(row.at);
    }
    cleat_string_table_close(all);
    cleat_pack_dictionary_close(dictionary);
}

static bool loads(blob file) {
    cleat_packed_table *table;
    cleat_status status = cleat_packed_table_load(file.at, file.bytes, &table);
    if (status == CLEAT_OK)
        assert_rows_of(file, table);
    else
        assert_fails(status, CLEAT_ERROR_DATA, "saved");
    cleat_packed_table_close(table);
    return status == CLEAT_OK;
}

/* The last row takes up any change in size. */
static void forge_sizes(blob file, size_t counts_at) {
    if (file.bytes < counts_at + COUNTS_BYTES + CHECKSUM_BYTES)
        return;
    size_t count = cleat_load_8(file.at + counts_at), left = file.bytes - counts_at - COUNTS_BYTES - CHECKSUM_BYTES;
    if (!count || count > left / MARK_BYTES)
        return;
    uint32_t total = (uint32_t)(left - count * MARK_BYTES);
    uint8_t *last_mark = file.at + counts_at + COUNTS_BYTES + (count - 1) * MARK_BYTES;
    cleat_store_8(file.at + counts_at + COUNTS_BYTES / 2, total);
    cleat_store_4(last_mark, 2 * total + last_mark[0] % 2);
}

static blob with_checksums(blob file) {
    forge_record(file, CLEAT_HEADER_BYTES, 0);
    cleat_store_4(file.at + file.bytes - CHECKSUM_BYTES, cleat_crc(0, file.at, file.bytes - CHECKSUM_BYTES));
    return file;
}

void fuzz(blob file) {
    if (loads(file) || !has_record(file, CLEAT_HEADER_BYTES))
        return;
    size_t counts_at = CLEAT_HEADER_BYTES + cleat_record_bytes(cleat_head_load(file.at + CLEAT_HEADER_BYTES));
    if (counts_at + CHECKSUM_BYTES > file.bytes || loads(with_checksums(file)))
        return;
    forge_sizes(file, counts_at);
    (void)loads(with_checksums(file));
}
