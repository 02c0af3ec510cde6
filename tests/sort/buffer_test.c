/* cleat_sort_buffer, on the caller's own queue. */
#include <stdlib.h>
#include <string.h>

#include <cleat/opencl.h>

#include "support/gates.h"
#include "support/sorting.h"
#include "support/test.h"

#define CL cleat_opencl()

enum { COUNT = 70001 };

static cleat_engine *opened;
static cl_context context;
static cl_device_id device;

typedef struct fixture {
    cl_command_queue queue;
    cleat_engine *engine;
    cl_mem buffer;
    uint32_t input[COUNT], output[COUNT];
} fixture;

static fixture *open_fixture(cl_command_queue_properties properties, uint64_t seed) {
    fixture *made = calloc(1, sizeof *made);
    made->queue = CL->clCreateCommandQueue(context, device, properties, NULL);
    assert_ok(cleat_engine_wrap(made->queue, &made->engine));
    fill_keys(made->input, COUNT, CLEAT_F32, KEYS_RANDOM_BITS, seed);
    made->buffer = CL->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof made->input, made->input, NULL);
    assert_non_null(made->buffer);
    return made;
}

static void close_fixture(fixture *used) {
    cleat_engine_close(used->engine);
    CL->clReleaseMemObject(used->buffer);
    CL->clReleaseCommandQueue(used->queue);
    free(used);
}

static void read_after(fixture *on, cl_mem buffer, cl_event done) {
    assert_int_equal(CL->clEnqueueReadBuffer(on->queue, buffer, CL_TRUE, 0, sizeof on->output, on->output, done != NULL,
                                             done ? &done : NULL, NULL),
                     CL_SUCCESS);
    if (done)
        CL->clReleaseEvent(done);
}

static void open_gate(cl_event gate) {
    assert_int_equal(CL->clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
    CL->clReleaseEvent(gate);
}

TEST(only_the_range_is_sorted) {
    static const size_t RANGES[][2] = {{0, COUNT}, {1, COUNT - 2}, {333, 50000}, {77, 100}, {5, 1}, {COUNT, 0}};
    fixture *f = open_fixture(0, 0);
    for (size_t i = 0; i < COUNT_OF(RANGES); i++) {
        assert_ok(cleat_buffer_write(f->engine, f->buffer, 0, f->input, sizeof f->input));
        size_t offset = RANGES[i][0];
        size_t count = RANGES[i][1];
        assert_ok(cleat_sort_buffer(f->engine, f->buffer, offset, count, CLEAT_F32, i % 2, 0, NULL, NULL));
        read_after(f, f->buffer, NULL);
        assert_null(sort_mismatch(f->input + offset, f->output + offset, count, CLEAT_F32, i % 2));
        memcpy(f->output + offset, f->input + offset, count * sizeof(float));
        assert_memory_equal(f->output, f->input, sizeof f->input);
    }
    close_fixture(f);
}

static cleat_status sort_all(cleat_engine *engine, cl_mem data, cl_uint count, const cl_event *wait, cl_event *done) {
    return cleat_sort_buffer(engine, data, 0, COUNT, CLEAT_F32, 0, count, wait, done);
}

static cleat_status sort_nothing(cleat_engine *engine, cl_mem data, cl_uint count, const cl_event *wait,
                                 cl_event *done) {
    return cleat_sort_buffer(engine, data, 0, 0, CLEAT_F32, 0, count, wait, done);
}

TEST(the_sort_follows_its_wait_list) {
    static float input[COUNT], output[COUNT];
    fill_keys(input, COUNT, CLEAT_F32, KEYS_BELL, 2);
    assert_follows_its_wait_list(opened, sort_all, input, output, sizeof input);
    assert_null(sort_mismatch(input, output, COUNT, CLEAT_F32, 0));
    assert_follows_its_wait_list(opened, sort_nothing, input, output, sizeof input);
    assert_memory_equal(output, input, sizeof input);
}

TEST(host_keys_are_sorted_while_the_callers_queue_is_blocked) {
    fixture *f = open_fixture(0, 1);
    cl_event gate = CL->clCreateUserEvent(context, NULL);
    assert_ok(sort_all(f->engine, f->buffer, 1, &gate, NULL));
    assert_sorts(f->engine, 20000, CLEAT_U32, KEYS_ZIPF, 0, 3);
    open_gate(gate);
    read_after(f, f->buffer, NULL);
    assert_null(sort_mismatch(f->input, f->output, COUNT, CLEAT_F32, 0));
    close_fixture(f);
}

TEST(sorts_in_flight_together_do_not_share_scratch) {
    enum { SORTS = 6 };
    fixture *f = open_fixture(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0);
    cl_event gate = CL->clCreateUserEvent(context, NULL);
    cl_mem buffers[SORTS];
    cl_event done[SORTS];
    for (size_t i = 0; i < SORTS; i++) {
        fill_keys(f->input, COUNT, CLEAT_U32, KEYS_RANDOM_BITS, i);
        buffers[i] = CL->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof f->input, f->input, NULL);
        assert_ok(cleat_sort_buffer(f->engine, buffers[i], 0, COUNT, CLEAT_U32, 0, 1, &gate, &done[i]));
    }
    open_gate(gate);
    for (size_t i = 0; i < SORTS; i++) {
        read_after(f, buffers[i], done[i]);
        fill_keys(f->input, COUNT, CLEAT_U32, KEYS_RANDOM_BITS, i);
        assert_null(sort_mismatch(f->input, f->output, COUNT, CLEAT_U32, 0));
        CL->clReleaseMemObject(buffers[i]);
    }
    close_fixture(f);
}

TEST(bad_buffers_are_refused_and_left_alone) {
    fixture *f = open_fixture(0, 0);
    cl_event done = (cl_event)f;
    cleat_engine *engine = f->engine;
    assert_fails(cleat_sort_buffer(engine, f->buffer, 1, COUNT, CLEAT_U32, 0, 0, NULL, &done), CLEAT_ERROR_ARGUMENT,
                 "holds 70001");
    assert_null(done);
    assert_fails(cleat_sort_buffer(engine, f->buffer, SIZE_MAX, 2, CLEAT_U32, 0, 0, NULL, NULL), CLEAT_ERROR_ARGUMENT,
                 "past the buffer");
    assert_fails(cleat_sort_buffer(engine, NULL, 0, 2, CLEAT_U32, 0, 0, NULL, NULL), CLEAT_ERROR_ARGUMENT, "NULL");
    assert_fails(cleat_sort_buffer(engine, f->buffer, 0, 2, CLEAT_U32, 0, 1, NULL, NULL), CLEAT_ERROR_ARGUMENT,
                 "wait is NULL");

    cl_mem constant = CL->clCreateBuffer(context, CL_MEM_READ_ONLY, 64, NULL, NULL);
    assert_fails(cleat_sort_buffer(engine, constant, 0, 2, CLEAT_U32, 0, 0, NULL, NULL), CLEAT_ERROR_ARGUMENT,
                 "read-only");
    CL->clReleaseMemObject(constant);

    cl_context other = CL->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_mem foreign = CL->clCreateBuffer(other, CL_MEM_READ_WRITE, 64, NULL, NULL);
    assert_fails(cleat_sort_buffer(engine, foreign, 0, 2, CLEAT_U32, 0, 0, NULL, NULL), CLEAT_ERROR_ARGUMENT,
                 "another context");
    CL->clReleaseMemObject(foreign);
    CL->clReleaseContext(other);

    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, 4096));
    assert_fails(cleat_sort_buffer(engine, f->buffer, 0, COUNT, CLEAT_U32, 0, 0, NULL, NULL), CLEAT_ERROR_MEMORY,
                 "4096");
    read_after(f, f->buffer, NULL);
    assert_memory_equal(f->output, f->input, sizeof f->input);
    close_fixture(f);
}

int main(void) {
    opened = open_device_or_skip();
    cl_command_queue queue;
    if (cleat_engine_queue(opened, &queue) != CLEAT_OK)
        return EXIT_FAILURE;
    CL->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    CL->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sort_follows_its_wait_list),
        cmocka_unit_test(host_keys_are_sorted_while_the_callers_queue_is_blocked),
        cmocka_unit_test(only_the_range_is_sorted),
        cmocka_unit_test(sorts_in_flight_together_do_not_share_scratch),
        cmocka_unit_test(bad_buffers_are_refused_and_left_alone),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(opened);
    return failures;
}
