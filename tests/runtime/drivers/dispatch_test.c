#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/driver.h"
#include "runtime/drivers/selector.h"
#include "scenario.h"

/* A fake driver's one object serves as any handle. */
static void *fake_handle(const char *driver) {
    use_drivers(driver);
    cl_device_id device;
    assert_ok(cleat_select_device("1", &device));
    return device;
}

TEST(every_function_but_direct3d_has_a_trampoline) {
    const cl_icd_dispatch direct3d = {0};
    const void *const gaps[][2] = {{&direct3d.clGetDeviceIDsFromD3D10KHR, &direct3d.clSetEventCallback},
                                   {&direct3d.clGetDeviceIDsFromD3D11KHR, &direct3d.clCreateFromEGLImageKHR}};
    for (size_t at = 0; at <= offsetof(cl_icd_dispatch, clSetContextDestructorCallback); at += sizeof(void *)) {
        const void *place = (const char *)&direct3d + at, *function;
        memcpy(&function, (const char *)CL + at, sizeof function);
        bool in_gap = (place >= gaps[0][0] && place < gaps[0][1]) || (place >= gaps[1][0] && place < gaps[1][1]);
        assert_int_equal(function == NULL, in_gap);
    }
}

TEST(a_null_handle_gets_the_code_of_its_kind) {
    assert_int_equal(CL->clGetPlatformInfo(NULL, CL_PLATFORM_NAME, 0, NULL, NULL), CL_INVALID_PLATFORM);
    assert_int_equal(CL->clRetainDevice(NULL), CL_INVALID_DEVICE);
    assert_int_equal(CL->clReleaseContext(NULL), CL_INVALID_CONTEXT);
    assert_int_equal(CL->clFlush(NULL), CL_INVALID_COMMAND_QUEUE);
    assert_int_equal(CL->clReleaseMemObject(NULL), CL_INVALID_MEM_OBJECT);
    assert_int_equal(CL->clReleaseSampler(NULL), CL_INVALID_SAMPLER);
    assert_int_equal(CL->clBuildProgram(NULL, 0, NULL, "", NULL, NULL), CL_INVALID_PROGRAM);
    assert_int_equal(CL->clSetKernelArg(NULL, 0, 0, NULL), CL_INVALID_KERNEL);
    assert_int_equal(CL->clWaitForEvents(1, &(cl_event){NULL}), CL_INVALID_EVENT);
    assert_int_equal(CL->clWaitForEvents(0, NULL), CL_INVALID_VALUE);
    assert_int_equal(CL->clGetPlatformIDs(0, NULL, NULL), CL_INVALID_VALUE);

    cl_int code = 0;
    assert_null(CL->clCreateBuffer(NULL, 0, 4, NULL, &code));
    assert_int_equal(code, CL_INVALID_CONTEXT);
    assert_null(CL->clCreateContext(NULL, 1, &(cl_device_id){NULL}, NULL, NULL, &code));
    assert_int_equal(code, CL_INVALID_DEVICE);
    assert_null(CL->clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, &code));
    assert_int_equal(code, CL_INVALID_PLATFORM);
    assert_null(CL->clCreateKernel(NULL, "k", NULL));
    assert_null(CL->clSVMAlloc(NULL, 0, 4, 0));
    CL->clSVMFree(NULL, NULL);
}

TEST(an_empty_entry_is_an_invalid_operation) {
    void *handle = fake_handle(FAKE("discrete"));
    cl_int code = 0;
    assert_int_equal(CL->clFinish(handle), CL_INVALID_OPERATION);
    assert_null(CL->clCreateBufferWithProperties(handle, NULL, 0, 4, NULL, &code));
    assert_int_equal(code, CL_INVALID_OPERATION);
}

static void assert_stops_at_version_1_1(void *handle) {
    assert_int_equal(CL->clSetKernelArgSVMPointer(handle, 0, NULL), CL_INVALID_OPERATION);
    assert_int_equal(CL->clRetainDevice(handle), CL_INVALID_OPERATION);
    assert_int_equal(CL->clEnqueueBarrierWithWaitList(handle, 0, NULL, NULL), CL_INVALID_OPERATION);
    assert_int_equal(CL->clSetContextDestructorCallback(handle, NULL, NULL), CL_INVALID_OPERATION);
    assert_null(CL->clSVMAlloc(handle, 0, 4, 0));
    assert_int_equal(CL->clSetUserEventStatus(handle, 42), 42);
}

TEST(an_old_table_is_not_read_past_its_end) {
    assert_stops_at_version_1_1(fake_handle(FAKE("old")));
}

TEST(nor_is_one_that_cleat_did_not_load) {
    void *(*find)(const char *) = dlsym(dlopen(FAKE("old"), RTLD_LAZY), "clGetExtensionFunctionAddress");
    cl_int (*list)(cl_uint, cl_platform_id *, cl_uint *) = find("clIcdGetPlatformIDsKHR");
    cl_platform_id platform;
    assert_int_equal(list(1, &platform, NULL), CL_SUCCESS);
    assert_stops_at_version_1_1(platform);
}

TEST(handles_pass_between_cleat_and_the_system_loader) {
    use_drivers("libpocl.so.2");
    setenv("OCL_ICD_VENDORS", "libpocl.so.2", true);
    void *system = dlopen("libOpenCL.so.1", RTLD_LAZY);
    if (!system || !cleat_device_at(1))
        skip();
    __typeof__(CL->clCreateContextFromType) create_context = dlsym(system, "clCreateContextFromType");
    __typeof__(CL->clGetMemObjectInfo) buffer_info = dlsym(system, "clGetMemObjectInfo");
    cl_context context = create_context(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    cl_mem buffer = CL->clCreateBufferWithProperties(context, NULL, 0, 1234, NULL, NULL);
    size_t bytes = 0;
    assert_int_equal(buffer_info(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL), CL_SUCCESS);
    assert_int_equal(bytes, 1234);
    assert_int_equal(CL->clReleaseMemObject(buffer), CL_SUCCESS);
    assert_int_equal(CL->clReleaseContext(context), CL_SUCCESS);
}

/* The longest list of arguments, in which a swapped pair would show. */
TEST(arguments_reach_the_driver_in_order) {
    use_drivers("libpocl.so.2");
    cl_device_id device;
    if (cleat_select_device("opencl-cpu", &device) != CLEAT_OK)
        skip();
    cl_context context = CL->clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, NULL);
    cl_command_queue queue = CL->clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_mem buffer = CL->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16, "0123456789abcdef", NULL);
    char corner[] = "......";
    const size_t from[] = {1, 2, 0}, to[] = {0, 0, 0}, region[] = {2, 2, 1};
    assert_int_equal(
        CL->clEnqueueReadBufferRect(queue, buffer, CL_TRUE, from, to, region, 4, 16, 3, 6, corner, 0, NULL, NULL),
        CL_SUCCESS);
    assert_string_equal(corner, "9a.de.");
    CL->clReleaseMemObject(buffer);
    CL->clReleaseCommandQueue(queue);
    CL->clReleaseContext(context);
}

TEST(codes_have_their_names) {
    assert_string_equal(cleat_opencl_error_name(0), "CL_SUCCESS");
    assert_string_equal(cleat_opencl_error_name(-5), "CL_OUT_OF_RESOURCES");
    assert_string_equal(cleat_opencl_error_name(-1001), "CL_PLATFORM_NOT_FOUND_KHR");
    for (cl_int code = -72; code <= 1; code++)
        assert_int_equal(cleat_opencl_error_name(code) != NULL, code <= -30 || (code >= -19 && code <= 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_function_but_direct3d_has_a_trampoline),
        cmocka_unit_test(a_null_handle_gets_the_code_of_its_kind),
        cmocka_unit_test(an_empty_entry_is_an_invalid_operation),
        cmocka_unit_test(an_old_table_is_not_read_past_its_end),
        cmocka_unit_test(nor_is_one_that_cleat_did_not_load),
        cmocka_unit_test(handles_pass_between_cleat_and_the_system_loader),
        cmocka_unit_test(arguments_reach_the_driver_in_order),
        cmocka_unit_test(codes_have_their_names),
    };
    return run_scenarios(tests, COUNT_OF(tests));
}
