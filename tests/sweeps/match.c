/* String tables and matching. A matcher builds parts of itself when first used, so each search has a new one. */
#include <stdio.h>
#include <unistd.h>

#include "operation.h"

static bool same_strings(const cleat_string_table *a, const cleat_string_table *b) {
    size_t count = cleat_string_table_count(a), wrong = count != cleat_string_table_count(b);
    for (size_t i = 0, length, other_length; i < count; i++) {
        const char *string = cleat_string_table_at(a, i, &length), *other = cleat_string_table_at(b, i, &other_length);
        wrong += length != other_length || memcmp(string, other, length) != 0;
    }
    return !wrong;
}

OPERATION(string_tables) {
    cleat_status status;
    FILE *file = tmpfile();
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    assert_int_equal(write(fileno(file), in->text, ROWS * in->row_bytes), ROWS * in->row_bytes);
    cleat_string_table *read = NULL, *split = NULL, *wrapped = NULL, *created = NULL;
    size_t length = 0;
    if (TRY(cleat_string_table_read_lines(path, &read)) &&
        TRY(cleat_string_table_split_lines(in->text, ROWS * in->row_bytes, &split)) &&
        TRY(cleat_string_table_wrap(cleat_string_table_column(split), &wrapped)) &&
        TRY(cleat_string_table_create((const char *[]){"", "two"}, NULL, 2, &created))) {
        RUN(cleat_string_table_at(created, cleat_string_table_count(created) - 1, &length));
        expect(length == 3 && same_strings(read, in->rows) && same_strings(wrapped, in->rows));
    }
    cleat_string_table *const tables[] = {read, wrapped, split, created};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        RUN(cleat_string_table_close(tables[i]));
    (void)fclose(file);
    return status;
}

/* These words nest so deeply that they call for the automaton. */
OPERATION(compile_save_and_load) {
    enum { LONGEST = 40, BYTES = 5000 };
    cleat_status status;
    char text[BYTES], saved[256];
    memset(text, 'a', sizeof text);
    cleat_string_table *words;
    assert_ok(cleat_string_table_create((const char *[]){text, text}, (size_t[]){LONGEST, LONGEST - 1}, 2, &words));
    cleat_matcher *compiled = NULL, *loaded = NULL, *again = NULL;
    size_t bytes;
    uint64_t total;
    if (TRY(cleat_matcher_compile(words, CLEAT_MATCH_IGNORE_CASE, &compiled)) &&
        TRY(cleat_matcher_save(compiled, saved, sizeof saved, &bytes)) &&
        TRY(cleat_matcher_load(saved, bytes, &loaded)) &&
        TRY(cleat_matcher_compile(cleat_matcher_words(loaded), cleat_matcher_flags(loaded), &again)) &&
        TRY(cleat_match_count(engine, again, text, BYTES, CLEAT_MATCH_ALL, 0, &total, NULL)))
        expect(total == 2 * (BYTES - LONGEST) + 3);
    cleat_matcher_close(again);
    cleat_matcher_close(loaded);
    cleat_matcher_close(compiled);
    cleat_string_table_close(words);
    return status;
}

typedef struct search {
    const inputs *in;
    cleat_matcher *matcher;
    size_t delivered;
    bool is_wrong;
    uint64_t total, per_word[WORDS];
} search;

static search begin(const inputs *in) {
    search found = {.in = in};
    assert_ok(cleat_matcher_compile(in->words, 0, &found.matcher));
    return found;
}

/* Whatever the status, what is delivered must be the first of the right matches, each once. */
static int compare(void *context, const cleat_match *matches, size_t count) {
    search *found = context;
    found->is_wrong |= count > found->in->match_count - found->delivered ||
                       memcmp(matches, found->in->matches + found->delivered, count * sizeof *matches) != 0;
    found->delivered += count;
    return found->is_wrong;
}

static cleat_status end_find(search *found, cleat_status status) {
    expect(!found->is_wrong && (status != CLEAT_OK || found->delivered == found->in->match_count));
    RUN(cleat_matcher_close(found->matcher));
    return status;
}

static cleat_status end_count(search *found, cleat_status status) {
    for (size_t i = 0; i < found->in->match_count; i++)
        found->per_word[found->in->matches[i].word]--;
    for (size_t i = 0; status == CLEAT_OK && i < WORDS; i++)
        found->is_wrong |= found->per_word[i] != 0;
    found->delivered = found->total;
    return end_find(found, status);
}

OPERATION(match_find) {
    cleat_status status;
    search found = begin(in);
    (void)TRY(cleat_match_find(engine, found.matcher, in->text, in->text_bytes, CLEAT_MATCH_LEFTMOST_LONGEST, 0,
                               compare, &found));
    return end_find(&found, status);
}

OPERATION(match_count) {
    cleat_status status;
    search found = begin(in);
    (void)TRY(cleat_match_count(engine, found.matcher, in->text, in->text_bytes, CLEAT_MATCH_ALL, 0, &found.total,
                                found.per_word));
    return end_count(&found, status);
}

OPERATION(match_rows) {
    cleat_status status;
    search found = begin(in);
    uint8_t holds[ROWS], right[ROWS] = {0};
    for (const cleat_match *match = in->matches; match->start < ROWS * in->row_bytes; match++)
        right[match->start / in->row_bytes] = 1;
    if (TRY(cleat_match_rows(engine, found.matcher, in->rows, 0, holds)))
        expect(memcmp(holds, right, ROWS) == 0);
    cleat_matcher_close(found.matcher);
    return status;
}

OPERATION(match_stream) {
    cleat_status status;
    search found = begin(in);
    cleat_match_stream *stream = NULL;
    size_t first = in->text_bytes / 2 + 3;
    (void)(TRY(cleat_match_stream_open(engine, found.matcher, CLEAT_MATCH_ALL, 0, compare, &found, found.per_word,
                                       &stream)) &&
           TRY(cleat_match_stream_feed(stream, in->text, first)) &&
           TRY(cleat_match_stream_feed(stream, in->text + first, in->text_bytes - first)) &&
           TRY(cleat_match_stream_finish(stream, &found.total)));
    RUN(cleat_match_stream_close(stream));
    expect(status != CLEAT_OK || found.delivered == found.total);
    return end_count(&found, status);
}

OPERATION(match_find_buffer) {
    cleat_status status;
    search found = begin(in);
    cl_mem text = new_buffer(engine, in->text, in->text_bytes);
    (void)TRY(
        cleat_match_find_buffer(engine, found.matcher, text, 0, in->text_bytes, CLEAT_MATCH_ALL, 0, compare, &found));
    cleat_buffer_release(text);
    return end_find(&found, status);
}

OPERATION(match_count_buffer) {
    cleat_status status;
    search found = begin(in);
    cl_mem text = new_buffer(engine, in->text, in->text_bytes);
    (void)TRY(cleat_match_count_buffer(engine, found.matcher, text, 0, in->text_bytes, CLEAT_MATCH_ALL, 0, &found.total,
                                       found.per_word));
    cleat_buffer_release(text);
    return end_count(&found, status);
}

OPERATION(match_find_to_buffer) {
    cleat_status status;
    search found = begin(in);
    size_t bytes = in->match_count * sizeof *in->matches;
    cl_mem text = new_buffer(engine, in->text, in->text_bytes), matches = new_buffer(engine, NULL, bytes);
    if (TRY(cleat_match_find_to_buffer(engine, found.matcher, text, 0, in->text_bytes, CLEAT_MATCH_ALL, 0, matches,
                                       in->match_count, &found.total)))
        expect(buffer_holds(engine, matches, in->matches, bytes));
    cleat_buffer_release(text);
    cleat_buffer_release(matches);
    found.delivered = found.total;
    return end_find(&found, status);
}

const operation MATCH_OPERATIONS[] = {
    ROW(string_tables, HOST_ONLY),
    ROW(compile_save_and_load, HOST_ONLY),
    ROW(match_find, ANYWHERE),
    ROW(match_count, ANYWHERE),
    ROW(match_rows, ANYWHERE),
    ROW(match_stream, ANYWHERE),
    ROW(match_find_buffer, DEVICE_ONLY),
    ROW(match_count_buffer, DEVICE_ONLY),
    ROW(match_find_to_buffer, DEVICE_ONLY),
    {0},
};
