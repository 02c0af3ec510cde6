/* The inside of a string table, for the code that builds one or walks all of it. */
#ifndef CLEAT_TEXT_STRINGS_TABLE_H
#define CLEAT_TEXT_STRINGS_TABLE_H

#include <cleat/string_table.h>

struct cleat_string_table {
    cleat_string_column column;
    void *owned_bytes, *owned_offsets; /* NULL in a wrapped table */
};

static inline int64_t cleat_string_offset(const cleat_string_column *column, size_t index) {
    return column->offset_type == CLEAT_I32 ? ((const int32_t *)column->offsets)[index]
                                            : ((const int64_t *)column->offsets)[index];
}

/* Sets `*table` to NULL, if there is such a place. */
cleat_status cleat_string_table_clear(cleat_string_table **table);

/* An empty table with room for `count` strings. It takes over `bytes`, from cleat_allocate, even if it fails; NULL is
 * memory that ran out. */
cleat_status cleat_string_table_start(char *bytes, size_t byte_count, size_t count, cleat_string_table **table);

/* Adds a string, for which there must be room. It may lie in the table's own bytes, past those in use. */
void cleat_string_table_append(cleat_string_table *table, const char *string, size_t length);

#endif
