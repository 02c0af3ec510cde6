/* A list of strings in a form that can travel to a device: all the bytes in one block, and offsets into it, as Apache
 * Arrow lays them out. Strings may be empty, and may hold NULs. A table never changes, so threads may share it. */
#ifndef CLEAT_STRING_TABLE_H
#define CLEAT_STRING_TABLE_H

#include <cleat/engine.h>

typedef struct cleat_string_table cleat_string_table;

/* String i is the bytes from offsets[i] up to offsets[i + 1]. The first offset need not be 0. */
typedef struct cleat_string_column {
    const void *bytes;
    size_t byte_count;
    const void *offsets;    /* count + 1 of them, aligned to their size; may be NULL if count is 0 */
    cleat_type offset_type; /* CLEAT_I32 as in Arrow's utf8 and binary, or CLEAT_I64 as in their large forms */
    size_t count;
} cleat_string_column;

/* A table on the caller's memory, which must stay as it is until the table is closed. Copies nothing, and refuses
 * offsets that are negative, decrease or run past the bytes. */
CLEAT_API cleat_status cleat_string_table_wrap(const cleat_string_column *column, cleat_string_table **table);

/* A table of copies. With `lengths` NULL, each string ends at its NUL. */
CLEAT_API cleat_status cleat_string_table_create(const char *const *strings, const size_t *lengths, size_t count,
                                                 cleat_string_table **table);

/* A table of copies of the lines of a text or a file, without their LF or CRLF. The last line needs no ending, a blank
 * line is an empty string, and a UTF-8 byte order mark at the start is dropped. */
CLEAT_API cleat_status cleat_string_table_split_lines(const void *text, size_t bytes, cleat_string_table **table);
CLEAT_API cleat_status cleat_string_table_read_lines(const char *path, cleat_string_table **table);

/* NULL is ignored. */
CLEAT_API void cleat_string_table_close(cleat_string_table *table);

/* 0 for NULL. */
CLEAT_API size_t cleat_string_table_count(const cleat_string_table *table);

/* String `index`, which no NUL ends, and its length; NULL and 0 past the last. */
CLEAT_API const char *cleat_string_table_at(const cleat_string_table *table, size_t index, size_t *length);

/* The table's memory, valid until it is closed. Neither `bytes` nor `offsets` is NULL. */
CLEAT_API const cleat_string_column *cleat_string_table_column(const cleat_string_table *table);

/* Copies the table into a new buffer in the engine's context, which the caller releases. A kernel takes it as
 * `global const cleat_strings *`, from <cleat/strings.h>. Returns when the buffer is ready for any queue, and waits for
 * no other work. */
CLEAT_API cleat_status cleat_string_table_upload(cleat_engine *engine, const cleat_string_table *table, cl_mem *buffer);

#endif
