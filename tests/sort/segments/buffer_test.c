/* The events and the refusals of cleat_sort_segments_buffer. */
#include <stddef.h>

#include "support/gates.h"
#include "support/sorting.h"
#include "support/test.h"

enum { COUNT = 20000, SEGMENTS = 3 };

/* Keys and offsets may share a buffer. */
typedef struct content {
    uint32_t offsets[SEGMENTS + 1];
    float keys[COUNT];
} content;

enum { KEY_OFFSET = offsetof(content, keys) / sizeof(float) };

static cleat_engine *opened;
static content input = {.offsets = {0, 10, 500, COUNT}}, output;

static cleat_status sort_content(cleat_engine *engine, cl_mem data, cl_uint count, const cl_event *wait,
                                 cl_event *done) {
    return cleat_sort_segments_buffer(engine, data, KEY_OFFSET, COUNT, CLEAT_F32, data, 0, SEGMENTS, CLEAT_U32, 0, NULL,
                                      count, wait, done);
}

static cleat_status sort_nothing(cleat_engine *engine, cl_mem data, cl_uint count, const cl_event *wait,
                                 cl_event *done) {
    return cleat_sort_segments_buffer(engine, data, 0, 0, CLEAT_F32, NULL, 0, 0, CLEAT_U32, 0, NULL, count, wait, done);
}

TEST(the_sort_and_its_offsets_follow_the_wait_list) {
    assert_follows_its_wait_list(opened, sort_content, &input, &output, sizeof input);
    for (const uint32_t *at = input.offsets; at < input.offsets + SEGMENTS; at++)
        assert_null(sort_mismatch(input.keys + at[0], output.keys + at[0], at[1] - at[0], CLEAT_F32, 0));
    assert_follows_its_wait_list(opened, sort_nothing, &input, &output, sizeof input);
    assert_memory_equal(&output, &input, sizeof input);
}

static cleat_status sort_parts(cl_mem data, size_t key_offset, size_t count, cl_mem offsets, size_t offsets_offset,
                               cl_mem verdict) {
    cl_event done = (cl_event)data;
    cleat_status status = cleat_sort_segments_buffer(opened, data, key_offset, count, CLEAT_F32, offsets,
                                                     offsets_offset, SEGMENTS, CLEAT_U32, 0, verdict, 0, NULL, &done);
    assert_null(done);
    return status;
}

TEST(bad_buffers_are_refused_and_left_alone) {
    const cleat_status BAD = CLEAT_ERROR_ARGUMENT;
    cl_mem data, small;
    assert_ok(cleat_buffer_create(opened, &input, sizeof input, &data));
    assert_ok(cleat_buffer_create(opened, NULL, sizeof(uint32_t), &small));
    assert_fails(sort_parts(data, KEY_OFFSET + 1, COUNT, data, 0, NULL), BAD, "20000 keys from offset 5 run past");
    assert_fails(sort_parts(data, KEY_OFFSET, COUNT, small, 0, NULL), BAD, "4 offsets from offset 0 run past");
    assert_fails(sort_parts(data, KEY_OFFSET, COUNT, NULL, 0, NULL), BAD, "offsets is NULL");
    assert_fails(sort_parts(data, KEY_OFFSET, COUNT, data, 1, NULL), BAD, "the keys and the offsets overlap");
    assert_fails(sort_parts(data, KEY_OFFSET, COUNT, data, 0, data), BAD, "the offsets and the verdict bytes overlap");
    assert_fails(sort_parts(data, KEY_OFFSET, COUNT, data, 0, small), BAD, "8 verdict bytes");
    assert_ok(cleat_engine_set_limit(opened, CLEAT_LIMIT_DEVICE_BYTES, 4096));
    assert_fails(sort_parts(data, KEY_OFFSET, COUNT, data, 0, NULL), CLEAT_ERROR_MEMORY, "4096");
    assert_ok(cleat_buffer_read(opened, data, 0, &output, sizeof output));
    assert_memory_equal(&output, &input, sizeof input);
    cleat_buffer_release(data);
    cleat_buffer_release(small);
}

int main(void) {
    opened = open_device_or_skip();
    fill_keys(input.keys, COUNT, CLEAT_F32, KEYS_RANDOM_BITS, 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sort_and_its_offsets_follow_the_wait_list),
        cmocka_unit_test(bad_buffers_are_refused_and_left_alone),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(opened);
    return failures;
}
