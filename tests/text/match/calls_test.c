/* How the calls behave: callbacks, streams, threads and misuse. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "harness.h"

enum { TEXT_BYTES = 2 << 20 };

static char text[TEXT_BYTES];

typedef struct listener {
    pthread_t thread;
    size_t calls, last_call;
    bool strayed;
    cleat_match_stream *stream;
} listener;

static int listen_until_last_call(void *context, const cleat_match *matches, size_t count) {
    (void)matches;
    listener *heard = context;
    heard->strayed |= count == 0 || !pthread_equal(heard->thread, pthread_self());
    return ++heard->calls == heard->last_call;
}

TEST(the_callback_runs_on_the_calling_thread_and_may_end_the_search) {
    cleat_matcher *matcher = compile_words("a|aa", 0);
    assert_ok(cleat_engine_set_limit(NULL, CLEAT_LIMIT_THREADS, 4));
    for (size_t last_call = 1; last_call <= 3; last_call++) {
        listener heard = {.thread = pthread_self(), .last_call = last_call};
        assert_ok(
            cleat_match_find(NULL, matcher, text, TEXT_BYTES, CLEAT_MATCH_ALL, 0, listen_until_last_call, &heard));
        assert_int_equal(heard.calls, last_call);
        assert_false(heard.strayed);
    }
    cleat_matcher_close(matcher);
}

TEST(a_stream_that_was_ended_ignores_the_rest) {
    cleat_matcher *matcher = compile_words("a", 0);
    listener heard = {.thread = pthread_self(), .last_call = 1};
    cleat_match_stream *stream;
    assert_ok(
        cleat_match_stream_open(NULL, matcher, CLEAT_MATCH_ALL, 0, listen_until_last_call, &heard, NULL, &stream));
    for (int i = 0; i < 3; i++)
        assert_ok(cleat_match_stream_feed(stream, "a a a", 5));
    assert_ok(cleat_match_stream_finish(stream, NULL));
    assert_int_equal(heard.calls, 1);
    cleat_match_stream_close(stream);
    cleat_matcher_close(matcher);
}

TEST(a_stream_delivers_a_line_as_soon_as_it_ends) {
    cleat_matcher *matcher = compile_words("cat|a word that is much longer than any line", 0);
    match_list found = {0};
    cleat_match_stream *stream;
    assert_ok(cleat_match_stream_open(NULL, matcher, CLEAT_MATCH_FIRST_IN_LINE, CLEAT_MATCH_WHOLE_WORDS, collect,
                                      &found, NULL, &stream));
    const char *const pieces[] = {"cat\n", "a cat", "\nthe cat", "s\n", "cat cat\n"};
    const size_t delivered[] = {1, 1, 2, 2, 3};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        assert_ok(cleat_match_stream_feed(stream, pieces[i], strlen(pieces[i])));
        assert_int_equal(found.count, delivered[i]);
    }
    free(found.matches);
    cleat_match_stream_close(stream);
    cleat_matcher_close(matcher);
}

static int feed_own_stream(void *context, const cleat_match *matches, size_t count) {
    listener *heard = context;
    assert_fails(cleat_match_stream_feed(heard->stream, "a", 1), CLEAT_ERROR_ARGUMENT, "its own callback");
    return listen_until_last_call(context, matches, count);
}

TEST(a_stream_refuses_its_own_callback_and_anything_once_finished) {
    cleat_matcher *matcher = compile_words("a", 0);
    listener heard = {.thread = pthread_self()};
    assert_ok(cleat_match_stream_open(NULL, matcher, CLEAT_MATCH_ALL, 0, feed_own_stream, &heard, NULL, &heard.stream));
    assert_ok(cleat_match_stream_feed(heard.stream, "a", 1));
    assert_fails(cleat_match_stream_feed(heard.stream, NULL, 1), CLEAT_ERROR_ARGUMENT, "NULL");
    assert_ok(cleat_match_stream_finish(heard.stream, NULL));
    assert_int_equal(heard.calls, 1);
    assert_fails(cleat_match_stream_feed(heard.stream, "a", 1), CLEAT_ERROR_ARGUMENT, "finished");
    assert_fails(cleat_match_stream_finish(heard.stream, NULL), CLEAT_ERROR_ARGUMENT, "finished");
    cleat_match_stream_close(heard.stream);
    cleat_match_stream_close(NULL);
    cleat_matcher_close(matcher);
}

static void *count_leftmost(void *matcher) {
    uint64_t total = 0;
    cleat_match_count(NULL, matcher, text, TEXT_BYTES, CLEAT_MATCH_LEFTMOST_LONGEST, 0, &total, NULL);
    return total == TEXT_BYTES / 32 ? matcher : NULL;
}

/* These words make every thread ask for the automaton, which does not exist yet. */
TEST(threads_may_share_a_matcher) {
    cleat_matcher *matcher = compile_words("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa|aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab", 0);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count_leftmost, matcher), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_ptr_equal(result, matcher);
    }
    cleat_matcher_close(matcher);
}

TEST(a_bad_list_is_refused) {
    cleat_string_table *words;
    cleat_matcher *matcher;
    assert_ok(cleat_string_table_create((const char *[]){"a", "b", "", "c"}, NULL, 4, &words));
    assert_fails(cleat_matcher_compile(words, 0, &matcher), CLEAT_ERROR_ARGUMENT, "index 2 is empty");
    assert_null(matcher);
    assert_fails(cleat_matcher_compile(words, CLEAT_MATCH_WHOLE_WORDS, &matcher), CLEAT_ERROR_ARGUMENT, "flags 0x2");
    assert_fails(cleat_matcher_compile(words, 0, NULL), CLEAT_ERROR_ARGUMENT, "NULL");
    assert_fails(cleat_matcher_compile(NULL, 0, &matcher), CLEAT_ERROR_ARGUMENT, "NULL");
    cleat_string_table_close(words);

    const int32_t offsets[] = {0, (1 << 30) + 1};
    void *unreadable = mmap(NULL, (size_t)offsets[1], PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ok(cleat_string_table_wrap(&(cleat_string_column){unreadable, offsets[1], offsets, CLEAT_I32, 1}, &words));
    assert_fails(cleat_matcher_compile(words, 0, &matcher), CLEAT_ERROR_ARGUMENT, "1 GiB");
    cleat_string_table_close(words);
    munmap(unreadable, (size_t)offsets[1]);
}

TEST(a_bad_query_is_refused_and_changes_nothing) {
    const cleat_status refused = CLEAT_ERROR_ARGUMENT;
    cleat_matcher *matcher = compile_words("a", 0);
    uint64_t count = 7;
    assert_fails(cleat_match_count(NULL, NULL, "a", 1, CLEAT_MATCH_ALL, 0, &count, &count), refused, "matcher is NULL");
    assert_fails(cleat_match_count(NULL, matcher, NULL, 1, CLEAT_MATCH_ALL, 0, &count, &count), refused,
                 "text is NULL");
    assert_fails(cleat_match_count(NULL, matcher, "a", 1, (cleat_match_mode)9, 0, &count, &count), refused, "9 is not");
    assert_fails(cleat_match_count(NULL, matcher, "a", 1, CLEAT_MATCH_ALL, 64, &count, &count), refused, "flags 0x40");
    assert_fails(cleat_match_count(NULL, matcher, "a", 1, CLEAT_MATCH_ALL, CLEAT_MATCH_IGNORE_CASE, &count, &count),
                 refused, "cleat_matcher_compile");
    assert_int_equal(count, 7);
    assert_fails(cleat_match_find(NULL, matcher, "a", 1, CLEAT_MATCH_ALL, 0, NULL, NULL), refused, "callback is NULL");
    assert_fails(cleat_match_rows(NULL, matcher, NULL, 0, NULL), refused, "rows is NULL");
    assert_fails(cleat_match_rows(NULL, matcher, cleat_matcher_words(matcher), 0, NULL), refused, "holds is NULL");
    assert_fails(cleat_match_stream_open(NULL, matcher, CLEAT_MATCH_ALL, 0, NULL, NULL, NULL, NULL), refused, "NULL");
    assert_fails(cleat_match_stream_feed(NULL, "a", 1), refused, "stream is NULL");

    assert_ok(cleat_match_count(NULL, matcher, NULL, 0, CLEAT_MATCH_ALL, 0, &count, NULL));
    assert_int_equal(count, 0);
    cleat_matcher_close(matcher);
}

int main(void) {
    require_engine();
    memset(text, 'a', sizeof text);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_callback_runs_on_the_calling_thread_and_may_end_the_search),
        cmocka_unit_test(a_stream_that_was_ended_ignores_the_rest),
        cmocka_unit_test(a_stream_delivers_a_line_as_soon_as_it_ends),
        cmocka_unit_test(a_stream_refuses_its_own_callback_and_anything_once_finished),
        cmocka_unit_test(threads_may_share_a_matcher),
        cmocka_unit_test(a_bad_list_is_refused),
        cmocka_unit_test(a_bad_query_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
