/* Each allocation of the library fails in turn. */
#include <string.h>

#include "harness.h"
#include "support/failing_memory.h"

enum { TEXT_BYTES = 600000, RUN_BYTES = 40 };

/* Compiles, saves, loads and searches, with words that call for the automaton. */
static cleat_status use_everything(const cleat_string_table *words, const char *text) {
    cleat_matcher *compiled = NULL;
    cleat_matcher *loaded = NULL;
    cleat_match_stream *stream = NULL;
    uint8_t saved[256];
    uint8_t holds[2] = {0};
    size_t bytes = 0;
    uint64_t total = 0;
    cleat_status status;
    if (!(status = cleat_matcher_compile(words, CLEAT_MATCH_IGNORE_CASE, &compiled)) &&
        !(status = cleat_matcher_save(compiled, saved, sizeof saved, &bytes)) &&
        !(status = cleat_matcher_load(saved, bytes, &loaded)) &&
        !(status = cleat_match_rows(NULL, loaded, words, 0, holds)) &&
        !(status = cleat_match_stream_open(NULL, loaded, CLEAT_MATCH_ALL, 0, NULL, NULL, NULL, &stream)) &&
        !(status = cleat_match_stream_feed(stream, text, TEXT_BYTES)) &&
        !(status = cleat_match_stream_finish(stream, &total))) {
        assert_true(holds[0] && holds[1]);
        assert_int_equal(total, 2 * (TEXT_BYTES - RUN_BYTES) + 3);
    }
    cleat_match_stream_close(stream);
    cleat_matcher_close(loaded);
    cleat_matcher_close(compiled);
    return status;
}

TEST(running_out_of_memory_is_an_error) {
    static char text[TEXT_BYTES];
    memset(text, 'a', sizeof text);
    cleat_string_table *words;
    assert_ok(cleat_string_table_create((const char *[]){text, text}, (size_t[]){RUN_BYTES, RUN_BYTES - 1}, 2, &words));
    assert_ok(cleat_engine_set_limit(NULL, CLEAT_LIMIT_THREADS, 2));
    long failing = 0;
    for (;; failing++) {
        allocations_left = failing;
        cleat_status status = use_everything(words, text);
        if (allocations_left >= 0) {
            assert_ok(status);
            break;
        }
        assert_fails(status, CLEAT_ERROR_MEMORY, "memory");
    }
    assert_true(failing > 40);
    cleat_string_table_close(words);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(running_out_of_memory_is_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
