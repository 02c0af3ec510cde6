/* The stable sorts on buffers, on the caller's own out-of-order queue. */
#include <stdlib.h>
#include <string.h>

#include <cleat/opencl.h>

#include "sort/stable/trial.h"
#include "support/gates.h"
#include "support/sorting.h"
#include "support/test.h"

#define CL cleat_opencl()

enum { COUNT = 30011, KEY_OFFSET = 3, MARGIN = 0x5a };

static cl_context context;
static cl_command_queue queue;
static cleat_engine *engine;

static const trial FORMS[] = {{.value_bytes = 4},
                              {.value_bytes = 4, .is_argsort = true},
                              {.value_bytes = 8, .is_argsort = true},
                              {.value_bytes = 1},
                              {.value_bytes = 12}};

/* Keys and values in one buffer, each at an odd offset, with margins around them. */
typedef struct fixture {
    trial run;
    size_t value_offset, bytes;
    cl_mem buffer;
} fixture;

static size_t value_offset_for(size_t count, size_t value_bytes) {
    return ((KEY_OFFSET + count) * sizeof(float) / value_bytes + 2) | 1;
}

static char *lay_out(const fixture *f, const char *keys, const char *values) {
    char *image = memset(malloc(f->bytes), MARGIN, f->bytes);
    memcpy(image + KEY_OFFSET * sizeof(float), keys, f->run.keys.bytes);
    memcpy(image + f->value_offset * f->run.value_bytes, values, f->run.values.bytes);
    return image;
}

static fixture open_fixture(trial form, size_t count, key_shape shape) {
    form.count = count;
    form.type = CLEAT_F32;
    form.shape = shape;
    form.seed = count + form.value_bytes;
    fixture made = {.run = trial_open(form)};
    made.value_offset = value_offset_for(count, form.value_bytes);
    made.bytes = (made.value_offset + count + 40) * form.value_bytes;
    char *image = lay_out(&made, made.run.keys.input, made.run.values.input);
    made.buffer = CL->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, made.bytes, image, NULL);
    free(image);
    return made;
}

static cl_event enqueue(const fixture *f, cl_event after) {
    const trial *run = &f->run;
    cl_event event = after; /* the wait list and `done` may be one variable */
    if (run->is_argsort)
        assert_ok(cleat_argsort_buffer(engine, f->buffer, KEY_OFFSET, f->buffer, f->value_offset, run->count, run->type,
                                       trial_index_type(run), 0, 1, &event, &event));
    else
        assert_ok(cleat_sort_by_key_buffer(engine, f->buffer, KEY_OFFSET, f->buffer, f->value_offset, run->count,
                                           run->type, run->value_bytes, 0, 1, &event, &event));
    return event;
}

/* The buffer must be sorted after `done`, or with none, as it was. */
static void check_and_close(fixture *f, cl_event done) {
    const trial *run = &f->run;
    char *expected =
        done ? lay_out(f, run->keys.expected, run->values.expected) : lay_out(f, run->keys.input, run->values.input);
    char *actual = malloc(f->bytes);
    assert_int_equal(CL->clEnqueueReadBuffer(queue, f->buffer, CL_TRUE, 0, f->bytes, actual, done != NULL,
                                             done ? &done : NULL, NULL),
                     CL_SUCCESS);
    assert_memory_equal(actual, expected, f->bytes);
    free(expected);
    free(actual);
    if (done)
        CL->clReleaseEvent(done);
    CL->clReleaseMemObject(f->buffer);
    trial_close(&f->run);
}

/* Payloads that are gathered, so that the last command is a copy. */
enum { GATHERED_BYTES = 12 };

static cleat_status sort_gathered(cleat_engine *on, cl_mem data, cl_uint count, const cl_event *wait, cl_event *done) {
    return cleat_sort_by_key_buffer(on, data, KEY_OFFSET, data, value_offset_for(COUNT, GATHERED_BYTES), COUNT,
                                    CLEAT_F32, GATHERED_BYTES, 0, count, wait, done);
}

static cleat_status sort_nothing(cleat_engine *on, cl_mem data, cl_uint count, const cl_event *wait, cl_event *done) {
    return cleat_argsort_buffer(on, data, 0, data, 0, 0, CLEAT_F32, CLEAT_U32, 0, count, wait, done);
}

TEST(the_sorts_follow_their_wait_lists) {
    fixture f = open_fixture((trial){.value_bytes = GATHERED_BYTES}, COUNT, KEYS_BELL);
    char *input = lay_out(&f, f.run.keys.input, f.run.values.input);
    char *expected = lay_out(&f, f.run.keys.expected, f.run.values.expected);
    char *output = malloc(f.bytes);
    assert_follows_its_wait_list(engine, sort_gathered, input, output, f.bytes);
    assert_memory_equal(output, expected, f.bytes);
    assert_follows_its_wait_list(engine, sort_nothing, input, output, f.bytes);
    assert_memory_equal(output, input, f.bytes);
    free(input);
    free(expected);
    free(output);
    check_and_close(&f, NULL);
}

TEST(sorts_in_flight_together_touch_only_their_ranges) {
    static const size_t COUNTS[] = {COUNT, COUNT, 100, 1, 0};
    enum { SORTS = COUNT_OF(FORMS) * COUNT_OF(COUNTS) };
    cl_event gate = CL->clCreateUserEvent(context, NULL);
    fixture fixtures[SORTS];
    cl_event done[SORTS];
    for (size_t i = 0; i < SORTS; i++)
        fixtures[i] = open_fixture(FORMS[i % COUNT_OF(FORMS)], COUNTS[i / COUNT_OF(FORMS)],
                                   i < COUNT_OF(FORMS) ? KEYS_ASCENDING : KEYS_RANDOM_BITS);
    for (size_t i = 0; i < SORTS; i++)
        done[i] = enqueue(&fixtures[i], gate);
    assert_int_equal(CL->clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
    CL->clReleaseEvent(gate);
    for (size_t i = 0; i < SORTS; i++)
        check_and_close(&fixtures[i], done[i]);
}

TEST(an_argsort_takes_read_only_keys) {
    int32_t keys[] = {5, -2, 5, 0};
    uint32_t order[COUNT_OF(keys)];
    cl_mem input = CL->clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof keys, keys, NULL);
    cl_mem output = CL->clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof order, NULL, NULL);
    assert_ok(
        cleat_argsort_buffer(engine, input, 0, output, 0, 4, CLEAT_I32, CLEAT_U32, CLEAT_DESCENDING, 0, NULL, NULL));
    assert_ok(cleat_buffer_read(engine, output, 0, order, sizeof order));
    assert_memory_equal(order, ((uint32_t[]){0, 2, 3, 1}), sizeof order);
    assert_fails(cleat_sort_by_key_buffer(engine, input, 0, output, 0, 4, CLEAT_I32, 4, 0, 0, NULL, NULL),
                 CLEAT_ERROR_ARGUMENT, "keys is read-only");
    assert_fails(cleat_argsort_buffer(engine, output, 0, input, 0, 4, CLEAT_I32, CLEAT_U32, 0, 0, NULL, NULL),
                 CLEAT_ERROR_ARGUMENT, "indices is read-only");
    CL->clReleaseMemObject(input);
    CL->clReleaseMemObject(output);
}

static void assert_refused(cl_mem keys, size_t key_offset, cl_mem payloads, size_t payload_offset, cleat_status status,
                           const char *words) {
    cl_event done = (cl_event)&context;
    assert_fails(cleat_sort_by_key_buffer(engine, keys, key_offset, payloads, payload_offset, COUNT, CLEAT_F32, 4, 0, 0,
                                          NULL, &done),
                 status, words);
    assert_null(done);
}

TEST(bad_buffers_are_refused_and_left_alone) {
    fixture f = open_fixture(FORMS[0], COUNT, KEYS_RANDOM_BITS);
    cl_mem shorter = CL->clCreateBuffer(context, CL_MEM_READ_WRITE, (COUNT - 1) * sizeof(float), NULL, NULL);
    cl_mem alias =
        CL->clCreateSubBuffer(f.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, f.bytes}, NULL);
    assert_refused(f.buffer, 0, shorter, 0, CLEAT_ERROR_ARGUMENT, "30011 payloads from offset 0 run past");
    assert_refused(shorter, 0, f.buffer, 0, CLEAT_ERROR_ARGUMENT, "30011 keys from offset 0 run past");
    assert_refused(f.buffer, 0, f.buffer, SIZE_MAX, CLEAT_ERROR_ARGUMENT, "run past");
    assert_refused(f.buffer, 0, NULL, 0, CLEAT_ERROR_ARGUMENT, "payloads is NULL");
    assert_refused(f.buffer, 0, f.buffer, 0, CLEAT_ERROR_ARGUMENT, "overlap");
    assert_refused(f.buffer, COUNT - 1, alias, 0, CLEAT_ERROR_ARGUMENT, "overlap");
    CL->clReleaseMemObject(alias);
    CL->clReleaseMemObject(shorter);

    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, 4096));
    assert_refused(f.buffer, KEY_OFFSET, f.buffer, f.value_offset, CLEAT_ERROR_MEMORY, "4096");
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, 0));
    check_and_close(&f, NULL);
}

int main(void) {
    cleat_engine *opened = open_device_or_skip();
    cl_device_id device;
    assert_ok(cleat_engine_queue(opened, &queue));
    CL->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    CL->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    queue = CL->clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    assert_ok(cleat_engine_wrap(queue, &engine));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sorts_follow_their_wait_lists),
        cmocka_unit_test(sorts_in_flight_together_touch_only_their_ranges),
        cmocka_unit_test(an_argsort_takes_read_only_keys),
        cmocka_unit_test(bad_buffers_are_refused_and_left_alone),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(engine);
    CL->clReleaseCommandQueue(queue);
    cleat_engine_close(opened);
    return failures;
}
