/* Devices and events that no installed driver gives. A handle is anything that starts with a table of functions. */
#include <string.h>

#include "runtime/drivers/fitness.h"
#include "runtime/event.h"
#include "support/test.h"

typedef struct stand_in {
    const cl_icd_dispatch *table;
    const char *platform_version, *version, *profile, *extensions;
    cl_bool has_compiler, is_little;
    cl_int wait_code, command_status;
} stand_in;

static cl_int answer(const void *value, size_t bytes, size_t room, void *to, size_t *needed) {
    if (to && room < bytes)
        return CL_INVALID_VALUE;
    if (to)
        memcpy(to, value, bytes);
    if (needed)
        *needed = bytes;
    return CL_SUCCESS;
}

/* Each question has a code of its own, so one function serves every kind of handle. */
static cl_int info(void *handle, cl_uint what, size_t room, void *to, size_t *needed) {
    const stand_in *self = handle;
    const struct {
        cl_uint what;
        const void *value;
        size_t bytes; /* 0 for a text */
    } answers[] = {
        {CL_PLATFORM_VERSION, self->platform_version, 0},
        {CL_DEVICE_VERSION, self->version, 0},
        {CL_DEVICE_PROFILE, self->profile, 0},
        {CL_DEVICE_EXTENSIONS, self->extensions, 0},
        {CL_DEVICE_PLATFORM, (void *)&handle, sizeof handle},
        {CL_DEVICE_COMPILER_AVAILABLE, &self->has_compiler, sizeof(cl_bool)},
        {CL_DEVICE_ENDIAN_LITTLE, &self->is_little, sizeof(cl_bool)},
        {CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &(cl_uint){8}, sizeof(cl_uint)},
        {CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, &(cl_uint){6}, sizeof(cl_uint)},
        {CL_EVENT_COMMAND_QUEUE, (void *)&handle, sizeof handle},
        {CL_EVENT_COMMAND_EXECUTION_STATUS, &self->command_status, sizeof(cl_int)},
    };
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        if (answers[i].what == what)
            return answer(answers[i].value, answers[i].bytes ? answers[i].bytes : strlen(answers[i].value) + 1, room,
                          to, needed);
    return CL_INVALID_VALUE;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events) {
    return ((stand_in *)events[count - 1])->wait_code;
}

static cl_int finish(cl_command_queue queue) {
    return ((stand_in *)queue)->command_status = CL_COMPLETE;
}

static stand_in usual(void) {
    static const cl_icd_dispatch TABLE = {.clGetPlatformInfo = (void *)info,
                                          .clGetDeviceInfo = (void *)info,
                                          .clGetEventInfo = (void *)info,
                                          .clWaitForEvents = wait_for_events,
                                          .clFinish = finish};
    return (stand_in){.table = &TABLE,
                      .platform_version = "OpenCL 3.0 ",
                      .version = "OpenCL 1.2 ",
                      .profile = "FULL_PROFILE",
                      .extensions = "cl_khr_icd",
                      .has_compiler = CL_TRUE,
                      .is_little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__};
}

#define assert_shortfall(change, words)                                                                                \
    do {                                                                                                               \
        stand_in device = usual();                                                                                     \
        assert_null(cleat_shortfall_of((cl_device_id)&device));                                                        \
        device.change;                                                                                                 \
        assert_string_equal(cleat_shortfall_of((cl_device_id)&device), words);                                         \
    } while (0)

TEST(what_a_device_lacks_is_named) {
    assert_shortfall(version = "OpenCL 1.1 Mesa", "lacks OpenCL 1.2");
    assert_shortfall(platform_version = "OpenCL 1.0 ", "lacks OpenCL 1.2");
    assert_shortfall(has_compiler = CL_FALSE, "has no compiler");
    assert_shortfall(is_little ^= 1, "has another byte order than the host");
    assert_shortfall(profile = "EMBEDDED_PROFILE", "has no 64-bit integers");
}

TEST(the_embedded_profile_will_do_with_64_bit_integers) {
    stand_in device = usual();
    device.profile = "EMBEDDED_PROFILE";
    device.extensions = "cl_khr_icd cles_khr_int64";
    assert_null(cleat_shortfall_of((cl_device_id)&device));
}

TEST(only_nvidias_compiler_gets_nvidias_rows) {
    stand_in device = usual();
    device.extensions = "cl_khr_icd cl_nv_device_attribute_query";
    assert_int_equal(cleat_nvidia_architecture((cl_device_id)&device), 0);
    device.extensions = "cl_khr_icd cl_nv_compiler_options cl_nv_device_attribute_query";
    assert_int_equal(cleat_nvidia_architecture((cl_device_id)&device), 86);
}

TEST(a_wait_that_fails_leaves_no_command_running) {
    stand_in event = usual();
    event.wait_code = CL_OUT_OF_HOST_MEMORY;
    event.command_status = CL_RUNNING;
    assert_int_equal(cleat_await((cl_event)&event), CL_OUT_OF_HOST_MEMORY);
    assert_int_equal(event.command_status, CL_COMPLETE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_device_lacks_is_named),
        cmocka_unit_test(the_embedded_profile_will_do_with_64_bit_integers),
        cmocka_unit_test(only_nvidias_compiler_gets_nvidias_rows),
        cmocka_unit_test(a_wait_that_fails_leaves_no_command_running),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
