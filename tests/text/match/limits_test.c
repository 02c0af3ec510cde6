/* Inputs that are huge, or made to be slow. Quadratic time would make the latter take minutes. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "harness.h"
#include "support/keys.h"

enum { WORD_BYTES = 10000, MIB = 1 << 20 };

static char *repeated(char letter, size_t bytes) {
    return memset(malloc(bytes), letter, bytes);
}

static uint64_t count(const cleat_matcher *matcher, const void *text, size_t bytes, cleat_match_mode mode,
                      unsigned flags) {
    uint64_t total;
    assert_ok(cleat_match_count(NULL, matcher, text, bytes, mode, flags, &total, NULL));
    return total;
}

/* A word of `length` times 'a' for each length, but that the first word may end in 'b'. */
static cleat_matcher *compile_runs(const size_t *lengths, size_t word_count, char first_ends_in) {
    char *run = repeated('a', WORD_BYTES);
    char *first = repeated('a', WORD_BYTES);
    first[lengths[0] - 1] = first_ends_in;
    const char **words = malloc(word_count * sizeof *words);
    for (size_t i = 0; i < word_count; i++)
        words[i] = i ? run : first;
    cleat_matcher *matcher = compile_counted(words, lengths, word_count, 0);
    free((void *)words);
    free(first);
    free(run);
    return matcher;
}

TEST(a_long_near_miss_at_every_position_takes_linear_time) {
    enum { BYTES = 4 * MIB };
    char *text = repeated('a', BYTES);
    text[BYTES - 2] = 'b';
    const size_t lengths[] = {WORD_BYTES, 1, WORD_BYTES};
    const uint64_t leftmost[] = {1, BYTES - WORD_BYTES + 1, (BYTES - 2) / WORD_BYTES + (BYTES - 2) % WORD_BYTES + 1};
    for (size_t words = 1; words <= COUNT_OF(lengths); words++) {
        cleat_matcher *matcher = compile_runs(lengths, words, 'b');
        assert_int_equal(count(matcher, text, BYTES, CLEAT_MATCH_LEFTMOST_LONGEST, 0), leftmost[words - 1]);
        cleat_matcher_close(matcher);
    }
    free(text);
}

TEST(every_run_of_one_letter_takes_linear_time) {
    enum { BYTES = 4 * MIB + 7, WORDS = 4000 };
    char *text = repeated('a', BYTES);
    size_t lengths[WORDS];
    for (size_t i = 0; i < WORDS; i++)
        lengths[i] = i + 1;
    cleat_matcher *matcher = compile_runs(lengths, WORDS, 'a');
    assert_int_equal(count(matcher, text, BYTES, CLEAT_MATCH_LEFTMOST_LONGEST, 0), BYTES / WORDS + 1);
    assert_int_equal(count(matcher, text, BYTES, CLEAT_MATCH_ALL, 0),
                     (uint64_t)BYTES * WORDS - (uint64_t)WORDS * (WORDS - 1) / 2);
    assert_int_equal(count(matcher, text, BYTES, CLEAT_MATCH_ALL, CLEAT_MATCH_WHOLE_WORDS), 0);

    /* More words at one position than a batch holds. */
    match_list expected = {0};
    for (uint64_t start = 0; start < 700; start++)
        for (uint64_t end = start + 1; end <= 700; end++)
            collect(&expected, &(cleat_match){start, end, end - start - 1}, 1);
    assert_matches((query){matcher, (uint8_t *)text, 700, CLEAT_MATCH_ALL, 0}, &expected, 700, &(uint64_t){1});
    free(expected.matches);
    cleat_matcher_close(matcher);
    free(text);
}

TEST(nested_words_that_are_never_whole_take_linear_time) {
    enum { BYTES = 4 * MIB, WORDS = 2000 };
    char *text = malloc(BYTES);
    for (size_t i = 0; i < BYTES; i++)
        text[i] = "a "[i % 2];
    const char *words[WORDS];
    size_t lengths[WORDS];
    for (size_t i = 0; i < WORDS; i++) {
        words[i] = text;
        lengths[i] = 2 * (i + 1);
    }
    cleat_matcher *matcher = compile_counted(words, lengths, WORDS, 0);
    assert_int_equal(count(matcher, text, BYTES, CLEAT_MATCH_ALL, CLEAT_MATCH_WHOLE_WORDS), WORDS);
    cleat_matcher_close(matcher);
    free(text);
}

TEST(a_stream_of_single_bytes_takes_linear_time) {
    enum { BYTES = MIB };
    cleat_matcher *matcher = compile_runs((size_t[]){WORD_BYTES, WORD_BYTES}, 2, 'b');
    cleat_match_stream *stream;
    assert_ok(cleat_match_stream_open(NULL, matcher, CLEAT_MATCH_ALL, 0, NULL, NULL, NULL, &stream));
    for (size_t i = 0; i < BYTES; i++)
        assert_ok(cleat_match_stream_feed(stream, "a", 1));
    uint64_t total;
    assert_ok(cleat_match_stream_finish(stream, &total));
    assert_int_equal(total, BYTES - WORD_BYTES + 1);
    cleat_match_stream_close(stream);
    cleat_matcher_close(matcher);
}

TEST(a_word_may_be_longer_than_a_chunk) {
    enum { LENGTH = 300000, BYTES = 3 * LENGTH };
    uint64_t seed = 1;
    uint8_t *text = malloc(BYTES);
    for (size_t i = 0; i < BYTES; i++)
        text[i] = (uint8_t)next_random(&seed);
    const char *word = (char *)text + LENGTH - 5;
    cleat_matcher *matcher = compile_counted(&word, &(size_t){LENGTH}, 1, 0);
    match_list expected = {&(cleat_match){LENGTH - 5, 2 * LENGTH - 5, 0}, 1, 1};
    assert_matches((query){matcher, text, BYTES, CLEAT_MATCH_ALL, 0}, &expected, LENGTH, &seed);
    cleat_matcher_close(matcher);
    free(text);
}

static bool is_on_cpu_driver(void) {
    const char *selector = getenv("CLEAT_DEVICE");
    return selector && strcmp(selector, "opencl-cpu") == 0;
}

/* It is one line of NULs, which take no memory. A CPU driver would take minutes over it. */
TEST(a_text_may_be_longer_than_4_gib) {
    if (sizeof(size_t) < 8 || is_on_cpu_driver())
        skip();
    const size_t border = (size_t)UINT32_MAX + 1;
    const size_t bytes = border + MIB;
    char *text = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(text != MAP_FAILED);
    madvise(text, bytes, MADV_HUGEPAGE);
    const char word[] = "a needle of some length";
    const size_t length = sizeof word - 1;
    const cleat_match expected[] = {{border - 3, border - 3 + length, 0}, {bytes - length, bytes, 0}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        memcpy(text + expected[i].start, word, length);

    cleat_matcher *matcher = compile_words(word, 0);
    match_list found = {0};
    cleat_match_stream *stream;
    assert_ok(cleat_match_stream_open(NULL, matcher, CLEAT_MATCH_LEFTMOST_LONGEST, CLEAT_MATCH_WHOLE_WORDS, collect,
                                      &found, NULL, &stream));
    assert_ok(cleat_match_stream_feed(stream, text, bytes - 5));
    assert_ok(cleat_match_stream_feed(stream, text + bytes - 5, 5));
    assert_ok(cleat_match_stream_finish(stream, NULL));
    assert_int_equal(found.count, COUNT_OF(expected));
    assert_memory_equal(found.matches, expected, sizeof expected);
    free(found.matches);
    cleat_match_stream_close(stream);
    cleat_matcher_close(matcher);
    munmap(text, bytes);
}

TEST(every_word_of_a_large_list_is_found_as_itself) {
    enum { WORDS = 200000, LINE_BYTES = 8 };
    char *text = malloc(WORDS * LINE_BYTES + 1);
    match_list expected = {0};
    for (uint64_t i = 0; i < WORDS; i++) {
        uint64_t value = i * 2654435761u % (1u << 28);
        for (size_t digit = 0; digit < LINE_BYTES; digit++)
            text[i * LINE_BYTES + digit] = digit == LINE_BYTES - 1 ? '\n' : (char)(0x7a + (value >> 4 * digit & 15));
        collect(&expected, &(cleat_match){i * LINE_BYTES, (i + 1) * LINE_BYTES - 1, i}, 1);
    }
    cleat_string_table *words;
    cleat_matcher *matcher;
    assert_ok(cleat_string_table_split_lines(text, WORDS * LINE_BYTES, &words));
    assert_ok(cleat_matcher_compile(words, 0, &matcher));
    cleat_string_table_close(words);
    query asked = {matcher, (uint8_t *)text, WORDS * LINE_BYTES, CLEAT_MATCH_ALL, 0};
    assert_matches(asked, &expected, MIB, &(uint64_t){1});
    free(expected.matches);
    cleat_matcher_close(matcher);
    free(text);
}

int main(void) {
    require_engine();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_near_miss_at_every_position_takes_linear_time),
        cmocka_unit_test(every_run_of_one_letter_takes_linear_time),
        cmocka_unit_test(nested_words_that_are_never_whole_take_linear_time),
        cmocka_unit_test(a_stream_of_single_bytes_takes_linear_time),
        cmocka_unit_test(a_word_may_be_longer_than_a_chunk),
        cmocka_unit_test(a_text_may_be_longer_than_4_gib),
        cmocka_unit_test(every_word_of_a_large_list_is_found_as_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
