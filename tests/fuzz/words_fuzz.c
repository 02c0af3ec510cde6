/* Word lists, as the command and the library read them. The first byte picks --raw-words and -i. */
#include "command.h"
#include "lines.h"
#include "match/words.h"
#include "matching.h"

static const char MARK[3] = {'\xEF', '\xBB', '\xBF'};

/* The naive search takes time in text times words. */
enum { SEARCHED_BYTES = 200 };

static match_request request;

/* Takes the first line off `text`. */
static blob next_line(blob *text, uint8_t separator) {
    blob line = {text->at, 0};
    while (line.bytes < text->bytes && line.at[line.bytes] != separator)
        line.bytes++;
    size_t taken = line.bytes + (line.bytes < text->bytes);
    *text = (blob){text->at + taken, text->bytes - taken};
    return line;
}

static blob without_mark(blob text) {
    bool has_mark = text.bytes >= sizeof MARK && memcmp(text.at, MARK, sizeof MARK) == 0;
    return has_mark ? (blob){text.at + sizeof MARK, text.bytes - sizeof MARK} : text;
}

/* A list that is not raw may end as DOS ends files, have CR alone between its lines, and a mark on each. */
static void assert_words_of(blob text, const word_list *words) {
    bool cleans = !request.raw_words, has_empty = false;
    const cleat_string_table *table = cleat_matcher_words(words->matcher);
    uint8_t separator = cleans && !memchr(text.at, '\n', text.bytes) ? '\r' : '\n';
    if (cleans && text.bytes >= 2 && text.at[text.bytes - 1] == 0x1A && is_line_end((char)text.at[text.bytes - 2]))
        text.bytes--;
    size_t count = 0;
    while (text.bytes) {
        blob word = cleans ? without_mark(next_line(&text, separator)) : next_line(&text, separator);
        while (cleans && word.bytes && word.at[word.bytes - 1] == '\r')
            word.bytes--;
        has_empty |= !word.bytes;
        if (word.bytes)
            assert_same(row_of(table, count++), word);
    }
    assert_int_equal(words->count, count);
    assert_int_equal(words->has_empty, has_empty && !cleans);
}

static void read_words(blob file) {
    word_list words = load_words(&request);
    blob text = request.raw_words ? copy_of(file.at, file.bytes) : decoded(file);
    /* Of two marks at the start the command drops one, and `decoded` has dropped that. */
    if (text.at && (request.raw_words || without_mark(text).at == text.at) && !memmem(file.at, file.bytes, "CLEAT", 5))
        assert_words_of(text, &words);
    assert_searches(words.matcher, (blob){file.at, file.bytes % SEARCHED_BYTES});
    cleat_matcher_close(words.matcher);
    free(text.at);
}

static void assert_splits(blob file) {
    cleat_string_table *table;
    assert_ok(cleat_string_table_split_lines(file.at, file.bytes, &table));
    size_t count = 0;
    for (blob text = without_mark(file); text.bytes;) {
        blob line = next_line(&text, '\n');
        line.bytes -= line.bytes && line.at + line.bytes < text.at && line.at[line.bytes - 1] == '\r';
        assert_same(row_of(table, count++), line);
    }
    assert_int_equal(cleat_string_table_count(table), count);
    cleat_string_table_close(table);
}

void fuzz(blob file) {
    static word_argument standard_input = {"-", true};
    if (!file.bytes)
        return;
    request = (match_request){
        .words = &standard_input, .word_count = 1, .raw_words = file.at[0] & 1, .ignore_case = file.at[0] & 2};
    blob list = {file.at + 1, file.bytes - 1};
    assert_splits(list);
    /* Only what looks like a saved matcher or an archive may be refused. */
    if (!accepts(read_words, list))
        assert_true(list.at[0] == (uint8_t)CLEAT_MATCHER_MAGIC[0] || memchr(list.at, '\0', list.bytes));
}
