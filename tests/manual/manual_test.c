/* The manual's snippets of C, word for word, with what they take for granted and a check of what they claim. */
#include <inttypes.h>
#include <stdio.h>

#include <cleat/opencl.h>

#include "support/sorting.h"
#include "support/test.h"

static cleat_engine *device;

static cl_mem buffer_of(const void *values, size_t bytes) {
    cl_mem buffer;
    assert_ok(cleat_buffer_create(device, values, bytes, &buffer));
    return buffer;
}

/* Releases the buffer. */
static void assert_holds(cl_mem buffer, const uint32_t *expected, size_t count) {
    uint32_t values[8];
    assert_ok(cleat_buffer_read(device, buffer, 0, values, count * sizeof *values));
    assert_memory_equal(values, expected, count * sizeof *values);
    cleat_buffer_release(buffer);
}

static cl_command_queue device_queue(void) {
    cl_command_queue queue;
    assert_ok(cleat_engine_queue(device, &queue));
    return queue;
}

static cl_event marker(void) {
    cl_event event;
    assert_int_equal(cleat_opencl()->clEnqueueMarkerWithWaitList(device_queue(), 0, NULL, &event), CL_SUCCESS);
    return event;
}

static void settle(cl_event event) {
    assert_int_equal(cleat_opencl()->clWaitForEvents(1, &event), CL_SUCCESS);
    cleat_opencl()->clReleaseEvent(event);
}

TEST(readme) {
    double keys[] = {2, -1};
    size_t count = COUNT_OF(keys);
    if (cleat_sort(NULL, keys, count, CLEAT_F64, 0) != CLEAT_OK)
        fprintf(stderr, "%s\n", cleat_last_error());
    assert_true(keys[0] == -1);
}

static int sort_on_the_gpu(uint32_t *keys, size_t count) {
    cleat_engine *gpu;
    if (cleat_engine_open("gpu", &gpu) != CLEAT_OK)
        return fprintf(stderr, "%s\n", cleat_last_error());
    cleat_engine_set_limit(gpu, CLEAT_LIMIT_DEVICE_BYTES, (size_t)2 << 30);
    cleat_sort(gpu, keys, count, CLEAT_U32, 0);
    cleat_engine_close(gpu);
    return 0;
}

TEST(engines) {
    uint32_t keys[] = {2, 1};
    int complained = sort_on_the_gpu(keys, 2);
    assert_int_equal(keys[0], complained ? 2 : 1);
}

TEST(sorting) {
    float keys[] = {1, 3, 2};
    size_t count = 3;
    cleat_sort(NULL, keys, count, CLEAT_F32, CLEAT_DESCENDING);
    assert_true(keys[0] == 3);

    cleat_engine *engine;
    cl_command_queue queue = device_queue();
    cl_mem buffer = buffer_of((uint32_t[]){9, 7, 5, 6}, 16);
    size_t offset = 1;
    cl_event filled = marker();
    cl_event sorted;
    cleat_engine_wrap(queue, &engine);
    cleat_sort_buffer(engine, buffer, offset, count, CLEAT_U32, 0, 1, &filled, &sorted);
    const cl_icd_dispatch *cl = cleat_opencl();
    cl->clFinish(queue);
    settle(filled);
    settle(sorted);
    cleat_engine_close(engine);
    assert_holds(buffer, (uint32_t[]){9, 5, 6, 7}, 4);
}

TEST(sorting_by_key) {
    double prices[] = {2, 1, 2};
    char orders[][4] = {"tea", "gum", "jam"};
    uint32_t ranking[3];
    size_t count = 3;
    cleat_argsort(NULL, prices, ranking, count, CLEAT_F64, CLEAT_U32, 0);
    cleat_sort_by_key(NULL, prices, orders, count, CLEAT_F64, sizeof *orders, CLEAT_DESCENDING);
    assert_memory_equal(ranking, ((uint32_t[]){1, 0, 2}), sizeof ranking);
    assert_memory_equal(orders, "tea\0jam\0gum", sizeof orders);

    cleat_engine *engine;
    cl_command_queue queue = device_queue();
    cl_mem keys = buffer_of((uint32_t[]){7, 5, 7}, 12);
    cl_mem payloads = buffer_of((uint32_t[]){30, 20, 10}, 12);
    cl_event filled = marker();
    cl_event sorted;
    cleat_engine_wrap(queue, &engine);
    cleat_sort_by_key_buffer(engine, keys, 0, payloads, 0, count, CLEAT_U32, 4, 0, 1, &filled, &sorted);
    settle(filled);
    settle(sorted);
    cleat_engine_close(engine);
    assert_holds(keys, (uint32_t[]){5, 7, 7}, 3);
    assert_holds(payloads, (uint32_t[]){20, 30, 10}, 3);
}

TEST(segments_on_the_host) {
    float values[] = {3, 1, 2, 9, 7};
    int32_t offsets[] = {0, 3, 3, 5};
    cleat_sort_segments(NULL, values, 5, CLEAT_F32, offsets, 3, CLEAT_I32, 0);
    assert_memory_equal(values, ((float[]){1, 2, 3, 7, 9}), sizeof values);
}

TEST(segments_in_a_buffer) {
    cleat_engine *engine = device;
    size_t count = 4;
    size_t segments = 2;
    cl_mem keys = buffer_of((uint32_t[]){9, 7, 6, 5}, 16);
    cl_mem offsets = buffer_of((int32_t[]){0, 2, 4}, 12);
    cl_mem verdict = buffer_of(NULL, 8);
    cl_event filled = marker();
    cl_event sorted;
    cleat_sort_segments_buffer(engine, keys, 0, count, CLEAT_U32, offsets, 0, segments, CLEAT_I32, 0, verdict, 1,
                               &filled, &sorted);

    uint64_t bad;
    cleat_buffer_read(engine, verdict, 0, &bad, sizeof bad);
    if (bad)
        fprintf(stderr, "offset %" PRIu64 " is bad, and nothing was sorted\n", bad - 1);
    settle(filled);
    settle(sorted);
    cleat_buffer_release(offsets);
    assert_holds(verdict, (uint32_t[]){0, 0}, 2);
    assert_holds(keys, (uint32_t[]){7, 9, 5, 6}, 4);
}

TEST(scans) {
    uint32_t counts[] = {3, 1, 4, 1};
    uint64_t total;
    cleat_reduce(&total, counts, 4, CLEAT_U32, CLEAT_SUM);
    cleat_scan(counts, counts, 4, CLEAT_U32, CLEAT_SUM, CLEAT_EXCLUSIVE);
    assert_int_equal(total, 9);
    assert_memory_equal(counts, ((uint32_t[]){0, 3, 4, 8}), sizeof counts);

    cleat_engine *engine = device;
    size_t n = 4;
    cl_mem lengths = buffer_of(counts, sizeof counts);
    cl_mem starts = buffer_of(NULL, sizeof counts);
    cl_mem longest = buffer_of(NULL, 4);
    cl_event counted = marker();
    cl_event scanned;
    cl_event found;
    cleat_scan_buffer(engine, starts, 0, lengths, 0, n, CLEAT_U32, CLEAT_SUM, CLEAT_EXCLUSIVE, 1, &counted, &scanned);
    cleat_reduce_buffer(engine, longest, 0, lengths, 0, n, CLEAT_U32, CLEAT_MAX, 1, &counted, &found);
    settle(counted);
    settle(scanned);
    settle(found);
    cleat_buffer_release(lengths);
    assert_holds(starts, (uint32_t[]){0, 0, 3, 7}, 4);
    assert_holds(longest, (uint32_t[]){8}, 1);
}

TEST(kernels) {
    const char *source = "kernel void scale(global float *data, float factor) { data[get_global_id(0)] *= factor; }";
    float values[] = {1, 2, 3};
    size_t count = 3;
    cleat_engine *engine;
    cleat_kernel *scale;
    cl_mem data;
    cleat_engine_open("opencl", &engine);
    cleat_kernel_build(engine, source, "scale", NULL, &scale);
    cleat_buffer_create(engine, values, sizeof values, &data);

    cleat_arg args[] = {cleat_arg_buffer(data), cleat_arg_f32(2)};
    cleat_launch(scale, cleat_range_of(count), args, 2);
    cleat_buffer_read(engine, data, 0, values, sizeof values);

    cleat_buffer_release(data);
    cleat_kernel_close(scale);
    cleat_engine_close(engine);
    assert_memory_equal(values, ((float[]){2, 4, 6}), sizeof values);
}

TEST(an_arrow_column_as_words_to_match) {
    /* The fields of Arrow's C data interface that the snippet reads. */
    const struct {
        int64_t length, offset;
        const void *buffers[3];
    } slice = {2, 1, {NULL, (int32_t[]){0, 2, 4, 7}, "ushehers"}}, *array = &slice;
    cleat_string_table *table;
    const int32_t *offsets = (const int32_t *)array->buffers[1] + array->offset;
    cleat_string_column column = {array->buffers[2], offsets[array->length], offsets, CLEAT_I32, array->length};
    cleat_string_table_wrap(&column, &table);

    const cleat_string_table *words = table;
    const char *text = "ushers";
    size_t bytes = 6;
    cleat_matcher *matcher;
    uint64_t total;
    cleat_matcher_compile(words, 0, &matcher);
    cleat_match_count(NULL, matcher, text, bytes, CLEAT_MATCH_ALL, 0, &total, NULL);
    cleat_matcher_close(matcher);
    cleat_string_table_close(table);
    assert_int_equal(total, 2);
}

int main(void) {
    device = open_device_or_skip();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readme),
        cmocka_unit_test(engines),
        cmocka_unit_test(sorting),
        cmocka_unit_test(sorting_by_key),
        cmocka_unit_test(segments_on_the_host),
        cmocka_unit_test(segments_in_a_buffer),
        cmocka_unit_test(scans),
        cmocka_unit_test(kernels),
        cmocka_unit_test(an_arrow_column_as_words_to_match),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(device);
    return failures;
}
