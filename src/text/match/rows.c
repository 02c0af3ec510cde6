/* Rows are mostly short, so they are joined into long texts, with a byte after each that no match can cross and that
 * passes for an end of the text. Where the words leave no such byte, each row is searched alone. */
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "runtime/engine.h"
#include "text/match/search.h"
#include "text/strings/table.h"

enum { JOINED_BYTES_PER_THREAD = 1 << 20, NO_SEPARATOR = -1 };

typedef struct marker {
    const cleat_string_column *rows;
    uint8_t *holds;
    size_t row; /* that of the latest match */
} marker;

/* Where a row would start if all were joined. */
static uint64_t joined_start(const cleat_string_column *rows, size_t row) {
    return (uint64_t)(cleat_string_offset(rows, row) - cleat_string_offset(rows, 0)) + row;
}

static int mark_rows(void *context, const cleat_match *matches, size_t count) {
    marker *marks = context;
    for (size_t i = 0; i < count; i++) {
        while (joined_start(marks->rows, marks->row + 1) <= matches[i].start)
            marks->row++;
        marks->holds[marks->row] = 1;
    }
    return 0;
}

static int choose_separator(const cleat_results *results) {
    if (!results->dictionary->occurs['\n'])
        return '\n';
    for (int byte = 0; byte < 256; byte++)
        if (!results->dictionary->occurs[byte] && cleat_border_passes(results->border, (uint8_t)byte))
            return byte;
    return NO_SEPARATOR;
}

static const uint8_t *row_at(const cleat_string_column *rows, size_t row, size_t *length) {
    int64_t offset = cleat_string_offset(rows, row);
    *length = (size_t)(cleat_string_offset(rows, row + 1) - offset);
    return (const uint8_t *)rows->bytes + offset;
}

/* The next text, from `*row` on: as many rows as fit `joined`, or else one where it lies. */
static cleat_window next_text(const cleat_string_column *rows, size_t *row, uint8_t *joined, size_t capacity,
                              uint8_t separator) {
    cleat_window window = {.text = joined, .origin = joined_start(rows, *row)};
    for (size_t length; *row < rows->count; ++*row) {
        const uint8_t *text = row_at(rows, *row, &length);
        if (length >= capacity - window.bytes)
            break;
        memcpy(joined + window.bytes, text, length);
        window.bytes += length;
        joined[window.bytes++] = separator;
    }
    if (window.bytes == 0)
        window.text = row_at(rows, (*row)++, &window.bytes);
    window.to = window.bytes;
    return window;
}

static cleat_status search_rows(cleat_search *search, const cleat_string_column *rows, uint8_t *holds) {
    int separator = choose_separator(&search->results);
    size_t capacity = cleat_min((size_t)joined_start(rows, rows->count),
                                (size_t)cleat_engine_threads(search->engine) * JOINED_BYTES_PER_THREAD);
    if (separator == NO_SEPARATOR)
        capacity = 0;
    uint8_t *joined = cleat_allocate(capacity);
    if (!joined)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory to join %zu bytes of rows", capacity);

    memset(holds, 0, rows->count);
    marker marks = {rows, holds, 0};
    cleat_search_send(search, mark_rows, &marks, NULL);
    cleat_status status = CLEAT_OK;
    for (size_t row = 0; status == CLEAT_OK && row < rows->count;) {
        cleat_window window = next_text(rows, &row, joined, capacity, (uint8_t)separator);
        status = cleat_search_window(search, &window);
    }
    free(joined);
    return status;
}

cleat_status cleat_match_rows(cleat_engine *engine, const cleat_matcher *matcher, const cleat_string_table *rows,
                              unsigned flags, uint8_t *holds) {
    if (!rows || (!holds && rows->column.count))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%s is NULL", rows ? "holds" : "rows");
    cleat_search search;
    cleat_status status = cleat_search_init(&search, engine, matcher, CLEAT_MATCH_LONGEST_AT_EACH, flags);
    if (status == CLEAT_OK && rows->column.count)
        status = search_rows(&search, &rows->column, holds);
    cleat_search_destroy(&search);
    return status;
}
