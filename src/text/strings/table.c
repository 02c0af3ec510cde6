#include "text/strings/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

cleat_status cleat_string_table_clear(cleat_string_table **table) {
    if (!table)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "table is NULL, so there is nowhere to put the result");
    *table = NULL;
    return CLEAT_OK;
}

static cleat_status check_column(const cleat_string_column *column) {
    if (!column)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "column is NULL");
    if (column->offset_type != CLEAT_I32 && column->offset_type != CLEAT_I64)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the offsets' type must be CLEAT_I32 or CLEAT_I64");
    size_t width = cleat_type_size(column->offset_type);
    if (column->count >= PTRDIFF_MAX / width || column->byte_count > PTRDIFF_MAX)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%zu strings in %zu bytes are more than memory can hold", column->count,
                          column->byte_count);
    if (!column->bytes && column->byte_count)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "bytes is NULL, with a byte_count of %zu", column->byte_count);
    if (!column->offsets && column->count)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "offsets is NULL, with a count of %zu", column->count);
    if ((uintptr_t)column->offsets % cleat_alignment_of(width))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the offsets at %p are not aligned to their size", column->offsets);
    return CLEAT_OK;
}

static cleat_status check_offsets(const cleat_string_column *column) {
    long long previous = cleat_string_offset(column, 0);
    if (previous < 0)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "offset 0 is negative: %lld", previous);
    for (size_t i = 1; i <= column->count; i++) {
        long long offset = cleat_string_offset(column, i);
        if (offset < previous)
            return cleat_fail(CLEAT_ERROR_ARGUMENT, "the offsets decrease: offset %zu is %lld, after %lld", i, offset,
                              previous);
        previous = offset;
    }
    if ((unsigned long long)previous > column->byte_count)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the offsets run past the %zu bytes: offset %zu is %lld",
                          column->byte_count, column->count, previous);
    return CLEAT_OK;
}

cleat_status cleat_string_table_wrap(const cleat_string_column *column, cleat_string_table **table) {
    static const union {
        int64_t wide;
        int32_t narrow;
    } ZERO;
    cleat_status status = cleat_string_table_clear(table);
    if (status == CLEAT_OK)
        status = check_column(column);
    if (status != CLEAT_OK)
        return status;
    cleat_string_column whole = *column;
    whole.bytes = whole.bytes ? whole.bytes : "";
    whole.offsets = whole.offsets ? whole.offsets : &ZERO;
    if ((status = check_offsets(&whole)) != CLEAT_OK)
        return status;
    if (!(*table = cleat_allocate_zeroed(1, sizeof **table)))
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for a string table");
    (*table)->column = whole;
    return CLEAT_OK;
}

cleat_status cleat_string_table_start(char *bytes, size_t byte_count, size_t count, cleat_string_table **table) {
    cleat_type offset_type = byte_count <= INT32_MAX ? CLEAT_I32 : CLEAT_I64;
    void *offsets = cleat_allocate_zeroed(count + 1, cleat_type_size(offset_type));
    *table = bytes && offsets ? cleat_allocate(sizeof **table) : NULL;
    if (!*table) {
        free(bytes);
        free(offsets);
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for a table of %zu strings in %zu bytes", count,
                          byte_count);
    }
    **table = (cleat_string_table){{bytes, 0, offsets, offset_type, 0}, bytes, offsets};
    return CLEAT_OK;
}

void cleat_string_table_append(cleat_string_table *table, const char *string, size_t length) {
    cleat_string_column *column = &table->column;
    if (length)
        memmove((char *)table->owned_bytes + column->byte_count, string, length);
    column->byte_count += length;
    column->count++;
    if (column->offset_type == CLEAT_I32)
        ((int32_t *)table->owned_offsets)[column->count] = (int32_t)column->byte_count;
    else
        ((int64_t *)table->owned_offsets)[column->count] = (int64_t)column->byte_count;
}

static cleat_status total_length(const char *const *strings, const size_t *lengths, size_t count, size_t *total) {
    if (!strings && count)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "strings is NULL, with a count of %zu", count);
    if (count >= PTRDIFF_MAX / sizeof *strings)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%zu strings are more than memory can hold", count);
    *total = 0;
    for (size_t i = 0; i < count; i++) {
        if (!strings[i] && (!lengths || lengths[i]))
            return cleat_fail(CLEAT_ERROR_ARGUMENT, "string %zu is NULL", i);
        size_t length = lengths ? lengths[i] : strlen(strings[i]);
        if (length > PTRDIFF_MAX - *total)
            return cleat_fail(CLEAT_ERROR_ARGUMENT, "string %zu, of %zu bytes, is more than memory can hold", i,
                              length);
        *total += length;
    }
    return CLEAT_OK;
}

cleat_status cleat_string_table_create(const char *const *strings, const size_t *lengths, size_t count,
                                       cleat_string_table **table) {
    size_t total = 0;
    cleat_status status = cleat_string_table_clear(table);
    if (status == CLEAT_OK)
        status = total_length(strings, lengths, count, &total);
    if (status == CLEAT_OK)
        status = cleat_string_table_start(cleat_allocate(total), total, count, table);
    for (size_t i = 0; status == CLEAT_OK && i < count; i++)
        cleat_string_table_append(*table, strings[i], lengths ? lengths[i] : strlen(strings[i]));
    return status;
}

void cleat_string_table_close(cleat_string_table *table) {
    if (!table)
        return;
    free(table->owned_bytes);
    free(table->owned_offsets);
    free(table);
}

size_t cleat_string_table_count(const cleat_string_table *table) {
    return table ? table->column.count : 0;
}

const char *cleat_string_table_at(const cleat_string_table *table, size_t index, size_t *length) {
    const char *string = NULL;
    size_t bytes = 0;
    if (table && index < table->column.count) {
        int64_t start = cleat_string_offset(&table->column, index);
        string = (const char *)table->column.bytes + start;
        bytes = (size_t)(cleat_string_offset(&table->column, index + 1) - start);
    }
    if (length)
        *length = bytes;
    return string;
}

const cleat_string_column *cleat_string_table_column(const cleat_string_table *table) {
    return table ? &table->column : NULL;
}
