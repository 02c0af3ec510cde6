/* The events and the refusals of scans and reductions of buffers. */
#include <stdlib.h>

#include "primitives/scan_reference.h"
#include "support/gates.h"
#include "support/sorting.h"
#include "support/test.h"

enum { COUNT = 50001 };

static const scan_case SUMS = {.count = COUNT, .type = CLEAT_F32, .operation = CLEAT_SUM};

static cleat_engine *opened;
static union {
    float elements[COUNT];
    double total;
} output;

static cleat_status scan_in_place(cleat_engine *engine, cl_mem data, cl_uint count, const cl_event *wait,
                                  cl_event *done) {
    return cleat_scan_buffer(engine, data, 0, data, 0, COUNT, CLEAT_F32, CLEAT_SUM, 0, count, wait, done);
}

static cleat_status scan_nothing(cleat_engine *engine, cl_mem data, cl_uint count, const cl_event *wait,
                                 cl_event *done) {
    return cleat_scan_buffer(engine, data, COUNT, data, 0, 0, CLEAT_F32, CLEAT_SUM, 0, count, wait, done);
}

static cleat_status reduce_over_input(cleat_engine *engine, cl_mem data, cl_uint count, const cl_event *wait,
                                      cl_event *done) {
    return cleat_reduce_buffer(engine, data, 0, data, 0, COUNT, CLEAT_F32, CLEAT_SUM, count, wait, done);
}

TEST(each_call_follows_its_wait_list) {
    float *input = elements_for(SUMS);
    assert_follows_its_wait_list(opened, scan_in_place, input, &output, sizeof output.elements);
    assert_scanned(SUMS, input, output.elements);
    assert_follows_its_wait_list(opened, reduce_over_input, input, &output, sizeof output.elements);
    assert_reduced(SUMS, input, &output.total);
    assert_follows_its_wait_list(opened, scan_nothing, input, &output, sizeof output.elements);
    assert_memory_equal(output.elements, input, sizeof output.elements);
    free(input);
}

static cleat_status scan_floats(cl_mem out, size_t out_offset, cl_mem in, size_t in_offset, size_t count,
                                cl_event *done) {
    return cleat_scan_buffer(opened, out, out_offset, in, in_offset, count, CLEAT_F32, CLEAT_SUM, 0, 0, NULL, done);
}

TEST(bad_buffers_are_refused_and_left_alone) {
    const cleat_status BAD = CLEAT_ERROR_ARGUMENT;
    float *input = elements_for(SUMS);
    cl_mem data;
    cl_event done = (cl_event)input;
    assert_ok(cleat_buffer_create(opened, input, sizeof output.elements, &data));
    assert_fails(scan_floats(data, 1, data, 0, 10, &done), BAD, "overlap");
    assert_null(done);
    assert_fails(scan_floats(data, COUNT - 1, data, 0, 2, NULL), BAD, "outputs from offset 50000");
    assert_fails(scan_floats(data, 0, data, SIZE_MAX, 2, NULL), BAD, "inputs from offset");
    assert_fails(scan_floats(NULL, 0, data, 0, 2, NULL), BAD, "NULL");
    assert_fails(scan_in_place(opened, data, 1, NULL, NULL), BAD, "wait is NULL");
    assert_fails(cleat_reduce_buffer(opened, data, COUNT / 2, data, 0, 2, CLEAT_F32, CLEAT_SUM, 0, NULL, NULL), BAD,
                 "holds 25000");
    assert_fails(cleat_reduce_buffer(opened, data, 0, data, 0, 2, CLEAT_F32, (cleat_operation)-1, 0, NULL, NULL), BAD,
                 "cleat_operation");

    cleat_engine *host;
    assert_ok(cleat_engine_open("host", &host));
    assert_int_not_equal(scan_in_place(host, data, 0, NULL, NULL), CLEAT_OK);
    cleat_engine_close(host);

    assert_ok(cleat_buffer_read(opened, data, 0, output.elements, sizeof output.elements));
    assert_memory_equal(output.elements, input, sizeof output.elements);
    cleat_buffer_release(data);
    free(input);
}

TEST(a_device_without_doubles_refuses_to_add_them) {
    cl_mem data;
    assert_ok(cleat_buffer_create(opened, NULL, sizeof(double), &data));
    setenv("CLEAT_TUNING", "scan.doubles=0", 1);
    assert_fails(cleat_reduce_buffer(opened, data, 0, data, 0, 1, CLEAT_F64, CLEAT_SUM, 0, NULL, NULL),
                 CLEAT_ERROR_UNSUPPORTED, "no doubles");
    unsetenv("CLEAT_TUNING");
    cleat_buffer_release(data);
}

int main(void) {
    opened = open_device_or_skip();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_call_follows_its_wait_list),
        cmocka_unit_test(bad_buffers_are_refused_and_left_alone),
        cmocka_unit_test(a_device_without_doubles_refuses_to_add_them),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(opened);
    return failures;
}
