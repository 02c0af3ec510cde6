/* Matching on a GPU that is failing or wrong, and on buffers that do not suit. */
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "runtime/driver.h"
#include "runtime/fake_gpu/fixture.h"

/* Enough text and words for `auto` to prefer a GPU to one thread. */
enum { TEXT_BYTES = 3 << 20, WORDS = 300, WORD_BYTES = 4, SPACING = 10000 };

static uint8_t text[TEXT_BYTES];
static cleat_matcher *matcher;
static match_list expected;

static void make_input(void) {
    memset(text, '.', sizeof text);
    const char *words[WORDS];
    size_t lengths[WORDS];
    for (uint64_t i = 0; i < WORDS; i++) {
        words[i] = memcpy(text + i * SPACING, (uint8_t[]){'<', 'a' + i % 26, 'a' + i / 26, '>'}, WORD_BYTES);
        lengths[i] = WORD_BYTES;
        collect(&expected, &(cleat_match){i * SPACING, i * SPACING + WORD_BYTES, i}, 1);
    }
    matcher = compile_counted(words, lengths, WORDS, 0);
}

/* Whatever the status, what was delivered must be the first of the right matches, each once. */
static cleat_status find(cleat_engine *engine, size_t bytes) {
    match_list found = {0};
    cleat_status status =
        cleat_match_find(engine, matcher, text, bytes, CLEAT_MATCH_LEFTMOST_LONGEST, 0, collect, &found);
    size_t right_count = bytes / SPACING < WORDS ? bytes / SPACING : WORDS;
    assert_in_range(found.count, status == CLEAT_OK ? right_count : 0, right_count);
    for (size_t i = 0; i < found.count; i++)
        assert_memory_equal(&found.matches[i], &expected.matches[i], sizeof(cleat_match));
    free(found.matches);
    return status;
}

static void expect_place(cleat_engine *engine, size_t bytes, const char *place, const char *reason) {
    assert_ok(find(engine, bytes));
    assert_string_equal(cleat_last_engine(), place);
    if (!strstr(cleat_last_reason(), reason))
        fail_msg("expected \"%s\" in \"%s\"", reason, cleat_last_reason());
}

static cleat_engine *open_one_thread(const char *selector) {
    cleat_engine *engine;
    assert_ok(cleat_engine_open(selector, &engine));
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, 1));
    return engine;
}

TEST(auto_takes_a_large_text_to_an_awake_gpu_and_comes_back_if_that_fails) {
    cleat_engine *engine = open_one_thread("auto");
    expect_place(engine, TEXT_BYTES, "host", "no GPU is awake");
    assert_int_equal(fake_gpu_calls(FAKE_ANY), 0);
    assert_ok(cleat_engine_queue(engine, &(cl_command_queue){NULL}));
    expect_place(engine, SPACING, "host", "too little");
    expect_place(engine, TEXT_BYTES, FAKE_GPU_NAME, "faster");
    for (fake_manner manner = FAKE_REFUSE; manner <= FAKE_LOSE; manner++) {
        fake_gpu_fail(FAKE_KERNEL, 1, manner, CL_OUT_OF_RESOURCES);
        expect_place(engine, TEXT_BYTES, "host", "could not take the text");
        assert_true(fake_gpu_heal());
    }
    cleat_engine_close(engine);
}

/* Kernels that do nothing leave whatever was in memory. This test runs first, so that it is no earlier right answer. */
TEST(auto_does_not_trust_a_gpu_that_gives_wrong_answers) {
    cleat_engine *engine = open_one_thread("auto");
    assert_ok(cleat_engine_queue(engine, &(cl_command_queue){NULL}));
    fake_gpu_fail(FAKE_KERNEL, 1, FAKE_SKIP, CL_INVALID_OPERATION);
    expect_place(engine, TEXT_BYTES, "host", "self-test");
    cleat_engine_close(engine);
}

TEST(a_stream_that_has_failed_takes_no_more) {
    cleat_engine *engine = open_one_thread("gpu");
    cleat_match_stream *stream;
    assert_ok(cleat_match_stream_open(engine, matcher, CLEAT_MATCH_ALL, 0, NULL, NULL, NULL, &stream));
    fake_gpu_fail(FAKE_KERNEL, 1, FAKE_REFUSE, CL_DEVICE_NOT_AVAILABLE);
    assert_fails(cleat_match_stream_feed(stream, text, SPACING), CLEAT_ERROR_DRIVER, "could not");
    assert_fails(cleat_match_stream_finish(stream, NULL), CLEAT_ERROR_ARGUMENT, "only be closed");
    cleat_match_stream_close(stream);
    cleat_engine_close(engine);
}

static cleat_status find_to(cleat_engine *engine, cl_mem buffer, size_t offset, size_t bytes, cl_mem matches,
                            size_t capacity) {
    return cleat_match_find_to_buffer(engine, matcher, buffer, offset, bytes, CLEAT_MATCH_ALL, 0, matches, capacity,
                                      &(uint64_t){0});
}

TEST(a_buffer_that_does_not_suit_is_refused) {
    enum { BYTES = 10 * sizeof(cleat_match) };
    const cleat_status refused = CLEAT_ERROR_ARGUMENT;
    cleat_engine *engine;
    cl_context context = open_gpu(&engine)->context;
    cl_device_id id;
    assert_int_equal(CL->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof id, &id, NULL), CL_SUCCESS);
    cl_context other = CL->clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    cl_mem foreign = CL->clCreateBuffer(other, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    cl_mem in = CL->clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, BYTES, text, NULL);
    cl_mem out = CL->clCreateBuffer(context, CL_MEM_WRITE_ONLY, BYTES, NULL, NULL);
    cl_mem read_only = CL->clCreateBuffer(context, CL_MEM_READ_ONLY, BYTES, NULL, NULL);

    assert_ok(find_to(engine, in, 0, BYTES, out, 10));
    assert_fails(find_to(engine, NULL, 0, 1, out, 1), refused, "NULL");
    assert_fails(find_to(engine, in, 0, 1, NULL, 1), refused, "NULL");
    assert_fails(find_to(engine, in, 1, BYTES, out, 1), refused, "run past");
    assert_fails(find_to(engine, in, SIZE_MAX, 2, out, 1), refused, "run past");
    assert_fails(find_to(engine, in, 0, 1, out, 11), refused, "11 matches from offset 0 run past");
    assert_fails(find_to(engine, foreign, 0, 1, out, 1), refused, "context");
    assert_fails(find_to(engine, in, 0, 1, foreign, 1), refused, "context");
    assert_fails(find_to(engine, out, 0, 1, NULL, 0), refused, "write-only");
    assert_fails(find_to(engine, in, 0, 1, read_only, 1), refused, "read-only");
    assert_fails(cleat_match_count_buffer(engine, matcher, in, 0, 1, CLEAT_MATCH_FIRST_IN_LINE, 0, NULL, NULL),
                 CLEAT_ERROR_UNSUPPORTED, "host memory");

    const cl_mem buffers[] = {foreign, in, out, read_only};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        cleat_buffer_release(buffers[i]);
    CL->clReleaseContext(other);
    cleat_engine_close(engine);
}

TEST(matches_may_not_overwrite_the_text_even_through_a_sub_buffer) {
    cleat_engine *engine;
    cl_mem whole;
    open_gpu(&engine);
    assert_ok(cleat_buffer_create(engine, NULL, 200, &whole));
    cl_mem start = CL->clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 100}, NULL);
    assert_fails(find_to(engine, whole, 95, 105, start, 4), CLEAT_ERROR_ARGUMENT, "overlap");
    assert_fails(find_to(engine, whole, 95, 105, whole, 4), CLEAT_ERROR_ARGUMENT, "overlap");
    assert_ok(find_to(engine, whole, 96, 104, start, 4));
    assert_ok(find_to(engine, whole, 96, 104, whole, 4));
    cleat_buffer_release(start);
    cleat_buffer_release(whole);
    cleat_engine_close(engine);
}

int main(void) {
    require_fake_gpu();
    make_input();
    const struct CMUnitTest tests[] = {
        gpu_test(auto_does_not_trust_a_gpu_that_gives_wrong_answers),
        gpu_test(auto_takes_a_large_text_to_an_awake_gpu_and_comes_back_if_that_fails),
        gpu_test(a_stream_that_has_failed_takes_no_more),
        gpu_test(a_buffer_that_does_not_suit_is_refused),
        /* The fake GPU does not count the reference of a new sub-buffer. */
        cmocka_unit_test_setup(matches_may_not_overwrite_the_text_even_through_a_sub_buffer, reset_gpu),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_matcher_close(matcher);
    free(expected.matches);
    return failures;
}
