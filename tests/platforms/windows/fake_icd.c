/* A driver with one GPU, which it names after its own file. It serves as an ICD and as OpenCL.dll. */
#define CL_API_ENTRY __declspec(dllexport)
#include <windows.h>

#include <cleat/opencl.h>

static const cl_icd_dispatch table;
static const cl_icd_dispatch *object = &table;

static cl_int list_one(cl_uint capacity, void *list, cl_uint *count) {
    if (capacity)
        *(void **)list = &object;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    return list_one(capacity, platforms, count);
}

cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    return list_one(capacity, platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *devices,
                      cl_uint *count) {
    (void)platform, (void)type;
    return list_one(capacity, devices, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t capacity, void *to, size_t *needed) {
    (void)device, (void)needed;
    if (what == CL_DEVICE_TYPE) {
        *(cl_device_type *)to = CL_DEVICE_TYPE_GPU;
    } else if (what == CL_DEVICE_AVAILABLE) {
        *(cl_bool *)to = CL_TRUE;
    } else if (what == CL_DEVICE_NAME) {
        HMODULE self;
        char path[MAX_PATH];
        GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (void *)&object, &self);
        GetModuleFileNameA(self, path, MAX_PATH);
        (void)snprintf(to, capacity, "%s", strrchr(path, '\\') + 1);
    } else {
        return CL_INVALID_VALUE;
    }
    return CL_SUCCESS;
}

static const cl_icd_dispatch table = {.clGetDeviceIDs = clGetDeviceIDs, .clGetDeviceInfo = clGetDeviceInfo};
