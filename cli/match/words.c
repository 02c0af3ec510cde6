#include "words.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "input.h"
#include "messages.h"
#include "output.h"
#include "word_pile.h"

static cleat_matcher *load_saved(const buffer *saved, const char *name) {
    cleat_matcher *matcher = NULL;
    if (cleat_matcher_load(saved->bytes, saved->size, &matcher) != CLEAT_OK)
        fail("%s: %s", name, cleat_last_error());
    const cleat_string_column *column = cleat_string_table_column(cleat_matcher_words(matcher));
    if (memchr(column->bytes, '\n', column->byte_count))
        fail("%s: a word of this dictionary holds a line break, and the command searches line by line", name);
    return matcher;
}

static void add_saved(word_pile *pile, const cleat_matcher *saved) {
    const cleat_string_table *table = cleat_matcher_words(saved);
    for (size_t i = 0, length = 0; i < cleat_string_table_count(table); i++) {
        const char *word = cleat_string_table_at(table, i, &length);
        add_word(pile, word, length);
    }
}

static void mention_padding(padded_words padded, const char *name) {
    if (padded.count)
        notice("%s:%zu: a space or tab at the edge of a word must match too (%zu in the list); trim it, or pass "
               "--raw-words if it is meant",
               name, padded.first_line, padded.count);
}

/* Returns the matcher of a saved dictionary. The words of a list go on the pile. */
static cleat_matcher *read_list(word_pile *pile, const char *path) {
    buffer list = {0};
    const char *name = read_whole_file(path, &list);
    cleat_matcher *saved = NULL;
    if (is_saved(&list, CLEAT_MATCHER_MAGIC))
        saved = load_saved(&list, name);
    else if (!pile->raw)
        mention_padding(add_cleaned_list(pile, &list, name), name);
    else if (list.size)
        add_lines(pile, list.bytes, list.size - (list.bytes[list.size - 1] == '\n'));
    buffer_free(&list);
    return saved;
}

static cleat_matcher *compile_pile(const word_pile *pile, unsigned flags) {
    cleat_string_table *table = wrap_pile(pile);
    cleat_matcher *matcher = NULL;
    require_ok(cleat_matcher_compile(table, flags, &matcher));
    cleat_string_table_close(table);
    return matcher;
}

static cleat_matcher *gather_words(const match_request *request, word_pile *pile) {
    unsigned flags = request->ignore_case ? CLEAT_MATCH_IGNORE_CASE : 0;
    for (size_t i = 0; i < request->word_count; i++) {
        const char *value = request->words[i].value;
        if (!request->words[i].is_path) {
            if (!*value && !pile->raw)
                notice("the empty word of -e is ignored; with --raw-words it matches every line");
            add_lines(pile, value, strlen(value));
            continue;
        }
        cleat_matcher *saved = read_list(pile, value);
        if (!saved)
            continue;
        if (request->word_count == 1 && !(flags & ~cleat_matcher_flags(saved)))
            return saved;
        add_saved(pile, saved);
        flags |= cleat_matcher_flags(saved);
        cleat_matcher_close(saved);
    }
    return compile_pile(pile, flags);
}

static void survey(word_list *words) {
    const cleat_string_table *table = cleat_matcher_words(words->matcher);
    size_t first_length = 0;
    const char *first = cleat_string_table_at(table, 0, &first_length);
    words->count = cleat_string_table_count(table);
    words->varied = words->has_empty && words->count;
    for (size_t i = 0, length = 0; i < words->count; i++) {
        const char *word = cleat_string_table_at(table, i, &length);
        words->starts[(unsigned char)*word] = true;
        words->varied = words->varied || length != first_length || memcmp(word, first, length) != 0;
        if (length > words->longest)
            words->longest = length;
    }
}

static bool is_ascii(const cleat_string_column *column) {
    unsigned char bits = 0;
    for (size_t i = 0; i < column->byte_count; i++)
        bits |= ((const unsigned char *)column->bytes)[i];
    return bits < 0x80;
}

word_list load_words(const match_request *request) {
    word_pile pile = start_pile(request->raw_words);
    word_list words = {.matcher = gather_words(request, &pile)};
    words.has_empty = pile.has_empty;
    free_pile(&pile);

    survey(&words);
    if (request->ignore_case && !is_ascii(cleat_string_table_column(cleat_matcher_words(words.matcher))))
        notice("-i folds only the ASCII letters, and some words hold non-ASCII bytes; list those words in each case");
    return words;
}

static void check_output(const match_request *request, const output *sink) {
    for (const word_argument *list = request->words; list < request->words + request->word_count; list++)
        if (list->is_path && output_writes_to(sink, list->value))
            fail("%s is also a list of words; give --save another name", sink->name);
    if (isatty(sink->descriptor))
        fail("a dictionary is binary data, which is not written to a terminal; give --save a file's name");
}

void save_words(const word_list *words, const match_request *request) {
    if (words->has_empty)
        fail("a dictionary cannot hold the empty word; remove it, or leave out --raw-words");
    buffer saved = {0};
    size_t bytes = 0;
    require_ok(cleat_matcher_save(words->matcher, NULL, 0, &bytes));
    require_ok(cleat_matcher_save(words->matcher, buffer_room(&saved, bytes), bytes, &saved.size));
    output sink;
    output_open(&sink, request->save_path);
    check_output(request, &sink);
    output_write(&sink, saved.bytes, saved.size);
    output_commit(&sink);
    buffer_free(&saved);
}

static int mark_original(void *repeats, const cleat_match *matches, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((bool *)repeats)[matches[i].word] = false;
    return 0;
}

/* A match names the first of equal words, so those are what a search of the list for itself finds. */
bool *find_repeats(const word_list *words, cleat_engine *engine) {
    bool *repeats = malloc(words->count + 1);
    if (!repeats)
        fail("out of memory");
    buffer list = {0};
    for (size_t i = 0, length = 0; i < words->count; i++) {
        const char *word = cleat_string_table_at(cleat_matcher_words(words->matcher), i, &length);
        buffer_append(&list, word, length);
        buffer_append(&list, "\n", 1);
        repeats[i] = true;
    }
    require_ok(cleat_match_find(engine, words->matcher, list.bytes, list.size, CLEAT_MATCH_LEFTMOST_LONGEST,
                                CLEAT_MATCH_WHOLE_LINES, mark_original, repeats));
    buffer_free(&list);
    return repeats;
}
