#include "runtime/drivers/fitness.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/driver.h"

enum { TEXT_BYTES = 1024 };

static cl_uint number_or(cl_uint fallback, cl_device_id id, cl_device_info what) {
    cl_uint number = fallback;
    return CL->clGetDeviceInfo(id, what, sizeof number, &number, NULL) == CL_SUCCESS ? number : fallback;
}

static bool begins(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* No extension that is asked for here has a name that is part of another's. */
static bool lacks_extension(cl_device_id id, const char *name) {
    size_t bytes = 0;
    if (CL->clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, 0, NULL, &bytes) != CL_SUCCESS)
        return false;
    char *names = cleat_allocate_zeroed(bytes + 1, 1);
    bool is_missing = names && CL->clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, bytes, names, NULL) == CL_SUCCESS &&
                      !strstr(names, name);
    free(names);
    return is_missing;
}

static bool is_old(const char *version) {
    return begins(version, "OpenCL 1.0") || begins(version, "OpenCL 1.1");
}

bool cleat_predates_1_2(cl_device_id id) {
    char of_device[TEXT_BYTES] = "", of_platform[TEXT_BYTES] = "";
    cl_platform_id platform = NULL;
    CL->clGetDeviceInfo(id, CL_DEVICE_VERSION, TEXT_BYTES - 1, of_device, NULL);
    CL->clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    CL->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, TEXT_BYTES - 1, of_platform, NULL);
    return is_old(of_device) || is_old(of_platform);
}

const char *cleat_shortfall_of(cl_device_id id) {
    if (cleat_predates_1_2(id))
        return "lacks OpenCL 1.2";
    if (!number_or(CL_TRUE, id, CL_DEVICE_COMPILER_AVAILABLE))
        return "has no compiler";
    cl_bool is_little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    if (number_or(is_little, id, CL_DEVICE_ENDIAN_LITTLE) != is_little)
        return "has another byte order than the host";
    char profile[sizeof "EMBEDDED_PROFILE"] = "";
    CL->clGetDeviceInfo(id, CL_DEVICE_PROFILE, sizeof profile, profile, NULL);
    return begins(profile, "EMBEDDED") && lacks_extension(id, "cles_khr_int64") ? "has no 64-bit integers" : NULL;
}

unsigned cleat_nvidia_architecture(cl_device_id id) {
    if (lacks_extension(id, "cl_nv_compiler_options"))
        return 0;
    return 10 * number_or(0, id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
           number_or(0, id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
}
