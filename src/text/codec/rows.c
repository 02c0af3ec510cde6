/* A packed table is its own saved form, which docs/format.md lays out, and a dictionary. */
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"
#include "runtime/calls.h"
#include "runtime/engine.h"
#include "text/codec/checksum.h"
#include "text/codec/host/parse.h"
#include "text/codec/host/spell.h"
#include "text/codec/train.h"
#include "text/strings/table.h"

enum { COUNTS_BYTES = 16, CHECKSUM_BYTES = 4, SHARE_ROWS = 4096 };

struct cleat_packed_table {
    cleat_pack_dictionary *dictionary;
    const cleat_speller *speller;
    size_t count, mark_bytes;
    uint8_t *saved, *marks, *rows; /* the latter two lie within the first */
    size_t saved_bytes;
};

/* A row's mark is twice the offset of its end, plus 1 if it is raw. */
static uint64_t mark_at(const cleat_packed_table *table, size_t row) {
    const uint8_t *mark = table->marks + row * table->mark_bytes;
    return table->mark_bytes == 4 ? cleat_load_4(mark) : cleat_load_8(mark);
}

static size_t mark_bytes_for(uint64_t total_bytes) {
    return total_bytes <= INT32_MAX ? 4 : 8;
}

/* The counts have been checked. */
static cleat_status lay_out(cleat_packed_table *table, size_t count, size_t total_bytes) {
    size_t marks_at =
        CLEAT_HEADER_BYTES + cleat_pack_dictionary_record(table->dictionary, false, 0, NULL) + COUNTS_BYTES;
    table->count = count;
    table->mark_bytes = mark_bytes_for(total_bytes);
    table->saved_bytes = marks_at + count * table->mark_bytes + total_bytes + CHECKSUM_BYTES;
    if (!(table->saved = cleat_allocate(table->saved_bytes)))
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a packed table of %zu bytes", table->saved_bytes);
    table->marks = table->saved + marks_at;
    table->rows = table->marks + count * table->mark_bytes;
    return cleat_speller_of(table->dictionary, &table->speller);
}

/* Each row is first packed to where it would lie unpacked, which threads can do at once. */
typedef struct draft {
    const cleat_string_column *column;
    const cleat_parser *parser;
    unsigned code_bits;
    uint8_t *bytes;
    size_t *lengths;
} draft;

static size_t row_start(const cleat_string_column *column, size_t row) {
    return (size_t)(cleat_string_offset(column, row) - cleat_string_offset(column, 0));
}

static const uint8_t *first_row(const cleat_string_column *column) {
    return (const uint8_t *)column->bytes + cleat_string_offset(column, 0);
}

static void draft_share(void *context, size_t share) {
    const draft *all = context;
    for (size_t row = share * SHARE_ROWS; row < cleat_min((share + 1) * SHARE_ROWS, all->column->count); row++) {
        size_t start = row_start(all->column, row);
        all->lengths[row] = cleat_parse_payload(all->parser, all->code_bits, first_row(all->column) + start,
                                                row_start(all->column, row + 1) - start, all->bytes + start);
    }
}

static cleat_status fill(cleat_packed_table *table, const draft *from) {
    size_t count = from->column->count, total_bytes = 0;
    for (size_t row = 0; row < count; row++)
        total_bytes += from->lengths[row];
    cleat_status status = lay_out(table, count, total_bytes);
    if (status != CLEAT_OK)
        return status;
    cleat_header_store(table->saved, CLEAT_PACKED_TABLE_MAGIC);
    cleat_pack_dictionary_record(table->dictionary, false, 0, table->saved + CLEAT_HEADER_BYTES);
    cleat_store_8(table->marks - COUNTS_BYTES, count);
    cleat_store_8(table->marks - COUNTS_BYTES / 2, total_bytes);
    for (size_t row = 0, end = 0; row < count; row++) {
        size_t start = row_start(from->column, row), length = from->lengths[row];
        memcpy(table->rows + end, from->bytes + start, length);
        end += length;
        uint8_t mark[8];
        cleat_store_8(mark, 2 * (uint64_t)end + (length == row_start(from->column, row + 1) - start));
        memcpy(table->marks + row * table->mark_bytes, mark, table->mark_bytes);
    }
    cleat_store_4(table->rows + total_bytes, cleat_crc(0, table->saved, table->saved_bytes - CHECKSUM_BYTES));
    return CLEAT_OK;
}

static cleat_status pack_rows(cleat_packed_table *table, const cleat_string_column *column, unsigned threads) {
    draft all = {column, .code_bits = table->dictionary->code_bits,
                 .bytes = cleat_allocate(row_start(column, column->count)),
                 .lengths = cleat_allocate_zeroed(column->count, sizeof(size_t))};
    cleat_status status = all.bytes && all.lengths
                              ? cleat_parser_of(table->dictionary, &all.parser)
                              : cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory to pack %zu rows", column->count);
    if (status == CLEAT_OK) {
        cleat_parallel_for(threads, cleat_divide_up(column->count, SHARE_ROWS), draft_share, &all);
        status = fill(table, &all);
    }
    free(all.bytes);
    free(all.lengths);
    return status;
}

static cleat_status start(cleat_packed_table **table) {
    if (!table)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the place for the table is NULL");
    *table = cleat_allocate_zeroed(1, sizeof **table);
    return *table ? CLEAT_OK : cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a packed table");
}

static cleat_status hand_over(cleat_packed_table **table, cleat_status status) {
    if (status != CLEAT_OK) {
        cleat_packed_table_close(*table);
        *table = NULL;
    }
    return status;
}

cleat_status cleat_packed_table_create(cleat_engine *engine, const cleat_pack_dictionary *dictionary,
                                       const cleat_string_table *rows, cleat_packed_table **table) {
    cleat_status status = start(table);
    if (status != CLEAT_OK)
        return status;
    status = rows ? cleat_engine_resolve(&engine) : cleat_fail(CLEAT_ERROR_ARGUMENT, "the rows are NULL");
    if (status != CLEAT_OK)
        return hand_over(table, status);
    const cleat_string_column *column = &rows->column;
    cleat_training training = {first_row(column), row_start(column, column->count), .code_bits = 16,
                               .threads = cleat_engine_threads(engine)};
    status = dictionary
                 ? cleat_pack_dictionary_parse(dictionary->stored, dictionary->stored_bytes, &(*table)->dictionary)
                 : cleat_train(&training, &(*table)->dictionary);
    return hand_over(table, status == CLEAT_OK ? pack_rows(*table, column, training.threads) : status);
}

void cleat_packed_table_close(cleat_packed_table *table) {
    if (!table)
        return;
    cleat_pack_dictionary_close(table->dictionary);
    free(table->saved);
    free(table);
}

size_t cleat_packed_table_count(const cleat_packed_table *table) {
    return table ? table->count : 0;
}

static size_t unpack_row(const cleat_packed_table *table, size_t row, uint8_t *to, size_t capacity) {
    uint64_t mark = mark_at(table, row);
    size_t start = row ? (size_t)(mark_at(table, row - 1) / 2) : 0, bytes = (size_t)(mark / 2) - start;
    if (mark % 2 == 0)
        return cleat_spell(table->speller, table->rows + start, bytes, to, capacity);
    if (capacity)
        memcpy(to, table->rows + start, cleat_min(bytes, capacity));
    return bytes;
}

cleat_status cleat_packed_table_row(const cleat_packed_table *table, size_t index, void *to, size_t capacity,
                                    size_t *length) {
    if (!table || !length || (!to && capacity))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the table, the output or the place for the length is NULL");
    if (index >= table->count)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "there is no row %zu in a table of %zu", index, table->count);
    *length = unpack_row(table, index, to, capacity);
    return CLEAT_OK;
}

cleat_status cleat_packed_table_unpack(const cleat_packed_table *table, cleat_string_table **rows) {
    cleat_status status = cleat_string_table_clear(rows);
    if (status != CLEAT_OK)
        return status;
    if (!table)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the table is NULL");
    size_t total = 0;
    for (size_t row = 0; row < table->count; row++)
        if (__builtin_add_overflow(total, unpack_row(table, row, NULL, 0), &total))
            return cleat_fail(CLEAT_ERROR_MEMORY, "the rows unpack to more than memory can hold");
    char *bytes = cleat_allocate(total);
    status = cleat_string_table_start(bytes, total, table->count, rows);
    for (size_t row = 0, at = 0; status == CLEAT_OK && row < table->count; row++) {
        size_t length = unpack_row(table, row, (uint8_t *)bytes + at, total - at);
        cleat_string_table_append(*rows, bytes + at, length);
        at += length;
    }
    return status;
}

cleat_status cleat_packed_table_save(const cleat_packed_table *table, void *to, size_t capacity, size_t *bytes) {
    cleat_status status = cleat_check_saving(table, table ? table->saved_bytes : 0, to, capacity, bytes);
    if (status == CLEAT_OK && to)
        memcpy(to, table->saved, table->saved_bytes);
    return status;
}

static cleat_status damaged(const char *why) {
    return cleat_fail(CLEAT_ERROR_DATA, "the saved table is damaged: %s", why);
}

/* `counts_at` is where the dictionary ended. */
static cleat_status load_rows(cleat_packed_table *table, const uint8_t *saved, size_t bytes, size_t counts_at) {
    if (bytes - counts_at < COUNTS_BYTES + CHECKSUM_BYTES)
        return damaged("it is cut short");
    uint64_t count = cleat_load_8(saved + counts_at), total_bytes = cleat_load_8(saved + counts_at + COUNTS_BYTES / 2);
    size_t left = bytes - counts_at - COUNTS_BYTES - CHECKSUM_BYTES, mark_bytes = mark_bytes_for(total_bytes);
    if (count > left / mark_bytes || total_bytes != left - count * mark_bytes)
        return damaged("it is cut short, or its counts are wrong");
    if (cleat_load_4(saved + bytes - CHECKSUM_BYTES) != cleat_crc(0, saved, bytes - CHECKSUM_BYTES))
        return damaged("its checksum is wrong");
    cleat_status status = lay_out(table, (size_t)count, (size_t)total_bytes);
    if (status != CLEAT_OK)
        return status;
    memcpy(table->saved, saved, bytes);
    uint64_t end = 0;
    for (size_t row = 0; row < count; end = mark_at(table, row++) / 2)
        if (mark_at(table, row) / 2 < end)
            return damaged("its rows are out of order");
    return end == total_bytes ? CLEAT_OK : damaged("its rows do not fill it");
}

cleat_status cleat_packed_table_load(const void *saved, size_t bytes, cleat_packed_table **table) {
    cleat_status status = start(table);
    if (status != CLEAT_OK)
        return status;
    size_t used;
    status = cleat_pack_dictionary_load_first(saved, bytes, CLEAT_PACKED_TABLE_MAGIC, "a saved table",
                                              &(*table)->dictionary, &used);
    return hand_over(table, status == CLEAT_OK ? load_rows(*table, saved, bytes, used) : status);
}
