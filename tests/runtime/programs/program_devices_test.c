/* Builds for several devices at once, on two of PoCL's. */
#include <stdio.h>
#include <stdlib.h>

#include <cleat/program.h>

#include "runtime/driver.h"
#include "support/folder.h"
#include "support/test.h"

static const char SOURCE[] = "kernel void answer(global int *out) { *out = 42; }";

static cl_device_id devices[2];
static cl_context context;

static int answer_on(cl_program program, cl_device_id device) {
    int value = 0;
    cl_command_queue queue = CL->clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = CL->clCreateKernel(program, "answer", NULL);
    cl_mem out = CL->clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof value, NULL, NULL);
    CL->clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
    CL->clEnqueueTask(queue, kernel, 0, NULL, NULL);
    CL->clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
    CL->clReleaseMemObject(out);
    CL->clReleaseKernel(kernel);
    CL->clReleaseCommandQueue(queue);
    return value;
}

/* Of the devices from `first` on. */
static void expect_build(size_t first, int is_cached) {
    cl_program program;
    char *arguments;
    assert_ok(cleat_program_build(context, (cl_uint)first, devices + first, SOURCE, NULL, &program, &arguments));
    assert_string_equal(arguments, "answer\tout\tint*\t4507\t4515\t0\n");
    size_t source_bytes = 0;
    CL->clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &source_bytes);
    assert_int_equal(source_bytes < sizeof SOURCE, is_cached);
    for (size_t i = first; i < COUNT_OF(devices); i++)
        assert_int_equal(answer_on(program, devices[i]), 42);
    CL->clReleaseProgram(program);
    free(arguments);
}

TEST(a_program_is_cached_only_once_each_of_its_devices_has_an_entry) {
    expect_build(1, 0);
    expect_build(1, 1);
    assert_int_equal(count_paths("cache/*", NULL), 1);
    expect_build(0, 0);
    expect_build(0, 1);
    assert_int_equal(count_paths("cache/*", NULL), 2);
}

int main(void) {
    setenv("OCL_ICD_VENDORS", "libpocl.so.2", 1);
    unsetenv("OCL_ICD_FILENAMES");
    setenv("POCL_DEVICES", "basic pthread", 1);
    setenv("CLEAT_CACHE_DIR", "cache", 1);
    cl_platform_id platform = NULL;
    cl_uint count = 0;
    CL->clGetPlatformIDs(1, &platform, NULL);
    CL->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, COUNT_OF(devices), devices, &count);
    if (count != COUNT_OF(devices)) {
        puts("skipped: PoCL is not installed");
        return EXIT_SKIPPED;
    }
    context = CL->clCreateContext(NULL, count, devices, NULL, NULL, NULL);
    const struct CMUnitTest tests[] = {folder_test(a_program_is_cached_only_once_each_of_its_devices_has_an_entry)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    CL->clReleaseContext(context);
    return failures;
}
