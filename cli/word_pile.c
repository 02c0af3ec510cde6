#include "word_pile.h"

#include <string.h>

#include "encoding.h"
#include "input.h"
#include "messages.h"

#define UTF8_MARK "\xEF\xBB\xBF"

word_pile start_pile(bool raw) {
    word_pile pile = {.raw = raw};
    buffer_room(&pile.bytes, 1);
    buffer_append(&pile.offsets, &(int64_t){0}, sizeof(int64_t));
    return pile;
}

void free_pile(word_pile *pile) {
    buffer_free(&pile->bytes);
    buffer_free(&pile->offsets);
}

cleat_string_table *wrap_pile(const word_pile *pile) {
    cleat_string_column column = {pile->bytes.bytes, pile->bytes.size, pile->offsets.bytes, CLEAT_I64,
                                  pile->offsets.size / sizeof(int64_t) - 1};
    cleat_string_table *table = NULL;
    require_ok(cleat_string_table_wrap(&column, &table));
    return table;
}

void add_word(word_pile *pile, const char *word, size_t length) {
    if (!length) {
        pile->has_empty = pile->raw;
        return;
    }
    buffer_append(&pile->bytes, word, length);
    buffer_append(&pile->offsets, &(int64_t){(int64_t)pile->bytes.size}, sizeof(int64_t));
}

static const char *end_of_word(const char *word, const char *end, char separator) {
    const char *found = memchr(word, separator, (size_t)(end - word));
    return found ? found : end;
}

void add_lines(word_pile *pile, const char *text, size_t size) {
    for (const char *word = text, *end = text; end < text + size || word == text; word = end + 1) {
        end = end_of_word(word, text + size, '\n');
        add_word(pile, word, (size_t)(end - word));
    }
}

static bool starts_with(const char *text, size_t size, const char *prefix) {
    return size >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

static void recode_as_utf8(buffer *list) {
    encoding found = detect_encoding(list->bytes, list->size < INPUT_HEAD_BYTES ? list->size : INPUT_HEAD_BYTES);
    if (found.unit_bytes == 1)
        return;
    buffer utf8 = {0};
    size_t used = 0;
    char *to = buffer_room(&utf8, list->size * UTF8_GROWTH);
    utf8.size = convert_to_utf8(found, list->bytes, list->size, true, to, &used);
    buffer_free(list);
    *list = utf8;
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

padded_words add_cleaned_list(word_pile *pile, buffer *list, const char *name) {
    const char *container = container_kind(list->bytes, list->size);
    if (container && memchr(list->bytes, '\0', list->size))
        fail("%s is %s; extract the words first, as text with one a line", name, container);
    recode_as_utf8(list);
    const char *last = list->bytes + list->size;
    if (list->size >= 2 && last[-1] == DOS_END_OF_FILE && (last[-2] == '\n' || last[-2] == '\r'))
        last--;
    char separator = memchr(list->bytes, '\n', list->size) ? '\n' : '\r';
    padded_words padded = {0};
    size_t line = 1;
    for (const char *next = list->bytes; next < last; line++) {
        const char *word = next, *end = end_of_word(word, last, separator);
        next = end + 1;
        /* Lists that were joined with cat have a mark at the start of each. */
        if (starts_with(word, (size_t)(end - word), UTF8_MARK))
            word += strlen(UTF8_MARK);
        while (end > word && end[-1] == '\r')
            end--;
        if (end > word && (is_blank(*word) || is_blank(end[-1])) && padded.count++ == 0)
            padded.first_line = line;
        add_word(pile, word, (size_t)(end - word));
    }
    return padded;
}

bool is_saved(const buffer *file, const char *magic) {
    size_t length = strlen(magic), wrong = 0;
    for (size_t i = 0; i < length && i < file->size; i++)
        wrong += file->bytes[i] != magic[i];
    if (file->size <= length)
        return file->size >= length / 2 && wrong == 0;
    return wrong == 0 ||
           (wrong == 1 && memchr(file->bytes, '\0', file->size) && !container_kind(file->bytes, file->size));
}
