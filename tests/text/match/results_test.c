/* What is found: a table of cases, and random words and texts beside a naive matcher. Each runs on every method of the
 * host, or on the device that CLEAT_DEVICE names.
 *
 *   test_match_results [PERCENT]      runs that share of the random rounds; 0 leaves only the table */
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "support/keys.h"

#define ALL      CLEAT_MATCH_ALL
#define LEFTMOST CLEAT_MATCH_LEFTMOST_LONGEST
#define AT_EACH  CLEAT_MATCH_LONGEST_AT_EACH
#define FIRST    CLEAT_MATCH_FIRST_IN_LINE
#define FOLD     CLEAT_MATCH_IGNORE_CASE
#define WORDS    CLEAT_MATCH_WHOLE_WORDS
#define LINES    CLEAT_MATCH_WHOLE_LINES

static const struct {
    const char *words, *text;
    cleat_match_mode mode;
    unsigned flags;
    const char *matches; /* start-end:word */
} CASES[] = {
    {"he|she|his|hers", "ushers", ALL, 0, "1-4:1 2-4:0 2-6:3"},
    {"he|she|his|hers", "ushers", LEFTMOST, 0, "1-4:1"},
    {"he|she|his|hers", "ushers", AT_EACH, 0, "1-4:1 2-6:3"},
    {"aaa|a|aa", "aaa", ALL, 0, "0-1:1 0-2:2 0-3:0 1-2:1 1-3:2 2-3:1"},
    {"aa", "aaaaa", LEFTMOST, 0, "0-2:0 2-4:0"},
    {"abcd|bc|cde", "abcxabcde", LEFTMOST, 0, "1-3:1 4-8:0"},
    {"ab|abcdefghijklmnopqrstuvwxyz", "abcdefghijklmnopqrstuvwxy", AT_EACH, 0, "0-2:0"},
    {"x|cat|cat|x", "cat x", ALL, 0, "0-3:1 4-5:0"},
    {"", "anything", ALL, 0, ""},
    {"a", "", ALL, 0, ""},
    {"longer than the text", "longer", ALL, 0, ""},
    {"\xff\xfe|caf\xc3\xa9", "caf\xc3\xa9\xff\xff\xfe", ALL, 0, "0-5:1 6-8:0"},
    {"a\nb", "a\nb\na\nb", ALL, 0, "0-3:0 4-7:0"},
    {"Cat|cAT|dog", "CAT Dog", ALL, FOLD, "0-3:0 4-7:2"},
    {"Cat", "CAT cat Cat", ALL, 0, "8-11:0"},
    {"@[\\]|\xc3\xa9", "`{|} @[\\] \xc3\x89", ALL, FOLD, "5-9:0"},
    {"cat",
     "cat cats _cat 9cat cat-\xc3\xa9"
     "cat",
     ALL, WORDS, "0-3:0 19-22:0 25-28:0"},
    {"sea|sea shell", "sea shells", LEFTMOST, WORDS, "0-3:0"},
    {"sea|sea shell|se", "sea shell", ALL, WORDS, "0-3:0 0-9:1"},
    {"a b|b c", "xa b c", LEFTMOST, WORDS, "3-6:1"},
    {"-", "a-b - --", ALL, WORDS, "4-5:0 6-7:0 7-8:0"},
    {"a|ab", "a\nab\nabc\n a\na\r\nab", ALL, LINES, "0-1:0 2-4:1 15-17:1"},
    {"a|a\nb", "a\nbc", AT_EACH, LINES | WORDS, "0-1:0"},
    {"a|ab|b", "xab ab\n\nx\nb b", FIRST, 0, "1-3:1 10-11:2"},
    {"ab|b", "xab b ab\nab", FIRST, WORDS, "4-5:1 9-11:0"},
    {"\nb|b", "a\nb", FIRST, 0, "1-3:0 2-3:1"},
};

static match_list parse_matches(const char *text) {
    match_list list = {0};
    for (char *at = (char *)text; *at;) {
        cleat_match match;
        match.start = strtoull(at, &at, 10);
        match.end = strtoull(at + 1, &at, 10);
        match.word = strtoull(at + 1, &at, 10);
        collect(&list, &match, 1);
    }
    return list;
}

TEST(the_table_of_cases_holds) {
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        cleat_matcher *matcher = compile_words(CASES[i].words, CASES[i].flags & FOLD);
        query asked = {matcher, (const uint8_t *)CASES[i].text, strlen(CASES[i].text), CASES[i].mode,
                       CASES[i].flags & ~FOLD};
        match_list expected = parse_matches(CASES[i].matches);
        for (unsigned method = 0; force_method(matcher, method, 1 + i % 3); method++)
            assert_matches(asked, &expected, 1 + method, &seed);
        free(expected.matches);
        cleat_matcher_close(matcher);
    }
}

/* Random words and texts share an alphabet, and borrow from each other, so that near misses and matches abound. */
typedef struct sample {
    cleat_matcher *matcher;
    uint8_t *text;
    size_t bytes;
} sample;

static size_t percent = 100;

static size_t share_of(size_t rounds) {
    return (rounds * percent + 99) / 100;
}

static size_t below(size_t bound, uint64_t *seed) {
    return next_random(seed) % bound;
}

static void fill_text(uint8_t *text, size_t bytes, uint64_t *seed) {
    static const char *const ALPHABETS[] = {"ab",         "aaaaaaab",         "ACGT", "aAbB \n",
                                            "ab_9- \n\n", "@`[{AZaz\xc1\xe1", "",     ""};
    size_t kind = below(COUNT_OF(ALPHABETS), seed);
    size_t letters = strlen(ALPHABETS[kind]);
    size_t values = below(2, seed) ? 256 : 2;
    for (size_t at = 0; at < bytes; at++) {
        if (at && below(30, seed) == 0)
            for (size_t from = below(at, seed), left = below(60, seed); left && at + 1 < bytes; left--)
                text[at++] = text[from++];
        text[at] = letters ? (uint8_t)ALPHABETS[kind][below(letters, seed)] : (uint8_t)below(values, seed);
    }
}

static sample make_sample(size_t most_words, size_t most_bytes, uint64_t *seed) {
    enum { MOST_LENGTH = 100 };
    static const size_t SHORTEST[] = {1, 1, 2, 3, 4, 5, 8, 11, 15, 23, 40};
    static const size_t SPREADS[] = {1, 3, 8, 20, 60};
    size_t shortest = SHORTEST[below(COUNT_OF(SHORTEST), seed)];
    size_t spread = SPREADS[below(COUNT_OF(SPREADS), seed)];
    size_t count = 1 + below(most_words, seed);
    sample made = {.bytes = below(most_bytes, seed)};
    made.text = malloc(made.bytes + MOST_LENGTH);
    fill_text(made.text, made.bytes + MOST_LENGTH, seed);

    char *bytes = malloc(count * MOST_LENGTH);
    const char **words = malloc(count * sizeof *words);
    size_t *lengths = malloc(count * sizeof *lengths);
    for (size_t i = 0; i < count; i++) {
        const void *source =
            i && below(3, seed) == 0 ? (const void *)words[below(i, seed)] : made.text + below(made.bytes + 1, seed);
        char *word = memcpy(bytes + i * MOST_LENGTH, source, MOST_LENGTH);
        words[i] = word;
        lengths[i] = shortest + below(spread, seed);
        if (below(4, seed) == 0)
            word[below(lengths[i], seed)] ^= below(2, seed) ? 0x20 : 3;
    }
    made.matcher = compile_counted(words, lengths, count, below(3, seed) ? 0 : FOLD);
    free(bytes);
    free((void *)words);
    free(lengths);
    return made;
}

static void free_sample(sample made) {
    cleat_matcher_close(made.matcher);
    free(made.text);
}

static unsigned random_flags(uint64_t *seed) {
    static const unsigned FLAGS[] = {0, 0, 0, WORDS, WORDS, LINES};
    return FLAGS[below(COUNT_OF(FLAGS), seed)];
}

/* A device pays for every launch, so it gets larger pieces. */
static void compare_with_naive(size_t rounds, size_t most_words, size_t most_bytes, uint64_t seed) {
    for (size_t round = 0; round < share_of(rounds); round++) {
        sample made = make_sample(most_words, most_bytes, &seed);
        query asked = {made.matcher, made.text, made.bytes, (cleat_match_mode)below(FIRST + 1, &seed),
                       random_flags(&seed)};
        match_list expected = naive_matches(asked);
        for (unsigned method = 0;; method++) {
            size_t scale = below(2, &seed) ? most_bytes / 40 : most_bytes;
            if (!force_method(made.matcher, method, 1 + below(scale, &seed)))
                break;
            assert_ok(cleat_engine_set_limit(NULL, CLEAT_LIMIT_THREADS, below(4, &seed) ? 1 : 3));
            assert_matches(asked, &expected, is_on_device() ? 1 + made.bytes / 2 : 1 + below(scale, &seed), &seed);
        }
        free(expected.matches);
        free_sample(made);
    }
}

TEST(short_texts_agree_with_a_naive_matcher) {
    compare_with_naive(1500, 12, 300, 2);
}

TEST(long_texts_agree_with_a_naive_matcher) {
    compare_with_naive(120, 40, 20000, 3);
}

TEST(long_lists_agree_with_a_naive_matcher) {
    compare_with_naive(30, 3000, 3000, 4);
}

/* Enough hits for the host to go by lines, which here are empty, short and long, and may start with a word. */
TEST(the_first_in_each_line_is_found_among_dense_matches) {
    enum { BYTES = 50000 };
    static uint8_t text[BYTES];
    uint64_t seed = 6;
    cleat_matcher *matcher = compile_words("aab|abba|b a|bbbbb|\nb|aaaaaaaaab|ab\n", 0);
    for (size_t round = 0; round < share_of(12); round++) {
        size_t line_bytes = (size_t)4 << round % 4 * 3;
        for (size_t at = 0; at < BYTES; at++)
            text[at] = below(line_bytes, &seed) ? (uint8_t) "aab b"[below(5, &seed)] : '\n';
        query asked = {matcher, text, BYTES - round, FIRST, round % 3 ? 0 : WORDS};
        match_list expected = naive_matches(asked);
        for (unsigned method = 0; force_method(matcher, method, 5000 + below(BYTES, &seed)); method++)
            assert_matches(asked, &expected, BYTES, &seed);
        free(expected.matches);
    }
    cleat_matcher_close(matcher);
}

static void check_rows(const cleat_matcher *matcher, const uint8_t *text, size_t bytes, const int64_t *offsets,
                       size_t count, unsigned flags) {
    cleat_string_table *rows;
    assert_ok(cleat_string_table_wrap(&(cleat_string_column){text, bytes, offsets, CLEAT_I64, count}, &rows));
    uint8_t *holds = memset(malloc(count + 1), 7, count + 1);
    assert_ok(cleat_match_rows(NULL, matcher, rows, flags, holds));
    for (size_t i = 0; i < count; i++) {
        match_list expected =
            naive_matches((query){matcher, text + offsets[i], (size_t)(offsets[i + 1] - offsets[i]), FIRST, flags});
        assert_int_equal(holds[i], expected.count > 0);
        free(expected.matches);
    }
    assert_int_equal(holds[count], 7);
    free(holds);
    cleat_string_table_close(rows);
}

TEST(rows_are_texts_of_their_own) {
    uint64_t seed = 5;
    for (size_t round = 0; round < share_of(400); round++) {
        sample made = make_sample(round % 10 ? 10 : 600, 600, &seed);
        int64_t offsets[30] = {(int64_t)below(made.bytes / 2 + 1, &seed)};
        size_t count = 0;
        for (int64_t end; count + 1 < COUNT_OF(offsets); offsets[++count] = end)
            if ((end = offsets[count] + (int64_t)below(round % 2 ? 4 : 50, &seed)) > (int64_t)made.bytes)
                break;
        check_rows(made.matcher, made.text, made.bytes, offsets, count, random_flags(&seed));
        free_sample(made);
    }
}

TEST(rows_may_be_longer_than_what_is_joined_at_once) {
    enum { LONG = 1100000 };
    if (percent < 10)
        skip();
    uint8_t *text = memset(malloc(2 * LONG), '.', 2 * LONG);
    const int64_t offsets[] = {0, 2, 4, LONG, LONG + 2, LONG + 2, 2 * LONG - 2, 2 * LONG};
    const size_t places[] = {0, 3, LONG - 1, 2 * LONG - 4};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        memcpy(text + places[i], (uint8_t[]){'a', 'b'}, 2);
    cleat_matcher *matcher = compile_words("ab", 0);
    assert_ok(cleat_engine_set_limit(NULL, CLEAT_LIMIT_THREADS, 1));
    check_rows(matcher, text, 2 * LONG, offsets, COUNT_OF(offsets) - 1, 0);
    cleat_matcher_close(matcher);
    free(text);
}

int main(int count, char **arguments) {
    if (count > 1)
        percent = strtoul(arguments[1], NULL, 10);
    require_engine();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_of_cases_holds),
        cmocka_unit_test(short_texts_agree_with_a_naive_matcher),
        cmocka_unit_test(long_texts_agree_with_a_naive_matcher),
        cmocka_unit_test(long_lists_agree_with_a_naive_matcher),
        cmocka_unit_test(the_first_in_each_line_is_found_among_dense_matches),
        cmocka_unit_test(rows_are_texts_of_their_own),
        cmocka_unit_test(rows_may_be_longer_than_what_is_joined_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
