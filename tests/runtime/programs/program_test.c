#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cleat/program.h>

#include "runtime/driver.h"
#include "runtime/fake_gpu/fixture.h"
#include "support/folder.h"

static const char SOURCE[] = "/* An include in a comment. */ kernel void answer(global int *out) { *out = VALUE; }";

static cleat_device *device;

static int run(cl_program program) {
    int value = 0;
    cl_kernel kernel = CL->clCreateKernel(program, "answer", NULL);
    cl_mem out = CL->clCreateBuffer(device->context, CL_MEM_READ_WRITE, sizeof value, NULL, NULL);
    CL->clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
    CL->clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
    CL->clEnqueueReadBuffer(device->queue, out, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
    CL->clReleaseMemObject(out);
    CL->clReleaseKernel(kernel);
    CL->clReleaseProgram(program);
    return value;
}

static int answer_of(const char *source, const char *options) {
    cl_program program;
    assert_ok(cleat_program_build(device->context, 1, &device->id, source, options, &program, NULL));
    return run(program);
}

TEST(a_program_is_compiled_once_for_its_source_options_and_driver) {
    for (int round = 0; round < 2; round++) {
        assert_int_equal(answer_of(SOURCE, "-DVALUE=1"), 1);
        assert_int_equal(answer_of(SOURCE, "-DVALUE=2"), 2);
        assert_int_equal(answer_of("kernel void answer(global int *out) { *out = -VALUE; }", "-DVALUE=2"), -2);
        assert_int_equal(fake_gpu_calls(FAKE_COMPILE), 3);
    }
    fake_gpu_pose.driver_version = "1.1";
    assert_int_equal(answer_of(SOURCE, "-DVALUE=1"), 1);
    assert_int_equal(fake_gpu_calls(FAKE_COMPILE), 4);
}

TEST(a_damaged_or_refused_entry_is_replaced) {
    char path[PATH_MAX];
    assert_int_equal(answer_of(SOURCE, "-DVALUE=1"), 1);
    assert_int_equal(count_paths("cache/*", path), 1);
    assert_int_equal(truncate(path, 1000), 0);
    assert_int_equal(answer_of(SOURCE, "-DVALUE=1"), 1);
    fake_gpu_fail(FAKE_CREATE, 1, FAKE_REFUSE, CL_INVALID_BINARY);
    assert_int_equal(answer_of(SOURCE, "-DVALUE=1"), 1);
    assert_int_equal(answer_of(SOURCE, "-DVALUE=1"), 1);
    assert_int_equal(fake_gpu_calls(FAKE_COMPILE), 3);
}

TEST(a_cache_that_cannot_be_written_costs_only_time) {
    put_file("cache", "a file", 6);
    assert_int_equal(answer_of(SOURCE, "-DVALUE=1"), 1);
    assert_int_equal(answer_of(SOURCE, "-DVALUE=1"), 1);
    assert_int_equal(fake_gpu_calls(FAKE_COMPILE), 2);
}

TEST(a_source_that_includes_a_file_is_not_cached) {
    static const char *const DIRECTIVES[] = {"#include", "  # /* here */ \\\n include", "%:inc\\\nlude"};
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++) {
        char text[256];
        put_file("value.h", text, (size_t)snprintf(text, sizeof text, "#define VALUE %zu\n", i + 5));
        (void)snprintf(text, sizeof text, "%s \"value.h\"\n%s", DIRECTIVES[i], SOURCE);
        assert_int_equal(answer_of(text, "-I ."), i + 5);
    }
    assert_int_equal(count_paths("cache/*", NULL), 0);
}

TEST(the_argument_table_comes_back_with_the_binary) {
    const char *source = "kernel void answer(global int *out) { *out = 1; }\n"
                         "kernel void other(constant uint4 *in, local float *room, ulong n) {}";
    for (int round = 0; round < 2; round++) {
        cl_program program;
        char *arguments;
        assert_ok(cleat_program_build(device->context, 0, NULL, source, NULL, &program, &arguments));
        assert_string_equal(arguments, "answer\tout\tint*\t4507\t4515\t0\n"
                                       "other\tin\tuint4*\t4509\t4515\t1\n"
                                       "other\troom\tfloat*\t4508\t4515\t0\n"
                                       "other\tn\tulong\t4510\t4515\t0\n");
        assert_int_equal(run(program), 1);
        assert_int_equal(fake_gpu_calls(FAKE_COMPILE), 1);
        free(arguments);
    }
}

TEST(a_source_that_includes_only_cleats_header_is_cached) {
    const char *source = "\xef\xbb\xbf#include <cleat/strings.h>\r\n"
                         "#if 0\n  #  include \"cleat/strings.h\" // again\n#endif\n"
                         "kernel void answer(global int *out) { *out = __LINE__ + cleat_split(10).end; }";
    assert_int_equal(answer_of(source, "-Werror"), 15);
    assert_int_equal(answer_of(source, "-Werror"), 15);
    assert_int_equal(fake_gpu_calls(FAKE_COMPILE), 1);
}

static void expect_log(const char *source, const char *words) {
    cl_program program;
    assert_fails(cleat_program_build(device->context, 1, &device->id, source, "-I .", &program, NULL),
                 CLEAT_ERROR_BUILD, words);
}

TEST(a_failed_build_quotes_the_offending_line) {
    const char *quoted = "<source>:3:4: use of undeclared identifier 'x'\n    3 | \t  x = 1;\n      | \t  ^";
    expect_log("\nkernel void k() {\n\t  x = 1;\n}", quoted);
    expect_log("#include <cleat/strings.h>\nkernel void k() {\n\t  x = 1;\n}", quoted);
    expect_log("#line 70 \"my file.cl\"\nint y(;", "my file.cl:70:7: expected parameter declarator\n   70 | int y(;");
    put_file("bad.cl", "\nint z(;\n", 9);
    expect_log("#include \"bad.cl\"\n\n", "bad.cl:2:7: expected parameter declarator\n    2 | int z(;");
}

TEST(a_log_that_ignores_line_directives_is_renumbered_and_not_quoted_twice) {
    char *explained;
    assert_ok(cleat_program_explain("int a;\n#line 1 \"k.cl\"\nint b(;\n",
                                    "<kernel>:3:7: error: expected\nint b(;\n      ^\n<kernel>:99:1: note\n",
                                    &explained));
    assert_string_equal(explained, "k.cl:1:7: error: expected\nint b(;\n      ^\n<kernel>:99:1: note");
    free(explained);
}

TEST(a_failed_build_gives_the_compilers_log) {
    cl_program program;
    assert_fails(cleat_program_build(device->context, 1, &device->id, SOURCE, NULL, &program, NULL), CLEAT_ERROR_BUILD,
                 "undeclared identifier 'VALUE'");
    assert_null(program);
    assert_int_equal(cleat_last_driver_error(), CL_BUILD_PROGRAM_FAILURE);
    assert_int_equal(count_paths("cache/*", NULL), 0);
}

static int set_up(void **state) {
    return reset_gpu(state) || enter_new_folder(state);
}

static int tear_down(void **state) {
    return leave_folder(state) || expect_no_references(state);
}

#define program_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    require_fake_gpu();
    setenv("CLEAT_CACHE_DIR", "cache", 1);
    cleat_engine *engine;
    device = open_gpu(&engine);
    const struct CMUnitTest tests[] = {
        program_test(a_program_is_compiled_once_for_its_source_options_and_driver),
        program_test(a_damaged_or_refused_entry_is_replaced),
        program_test(a_cache_that_cannot_be_written_costs_only_time),
        program_test(a_source_that_includes_a_file_is_not_cached),
        program_test(the_argument_table_comes_back_with_the_binary),
        program_test(a_source_that_includes_only_cleats_header_is_cached),
        program_test(a_failed_build_quotes_the_offending_line),
        program_test(a_log_that_ignores_line_directives_is_renumbered_and_not_quoted_twice),
        program_test(a_failed_build_gives_the_compilers_log),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(engine);
    return failures;
}
