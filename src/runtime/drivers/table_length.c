#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/drivers/dispatch.h"

cleat_known_table cleat_known_tables[CLEAT_KNOWN_TABLES];
static atomic_uint known_count;

static cl_context context_of(const cl_icd_dispatch *cl, void *handle, cl_int kind) {
    cl_context context = NULL;
    size_t bytes = sizeof(cl_context);
    if (kind == CL_INVALID_CONTEXT)
        context = handle;
    else if (kind == CL_INVALID_COMMAND_QUEUE && cl->clGetCommandQueueInfo)
        cl->clGetCommandQueueInfo(handle, CL_QUEUE_CONTEXT, bytes, &context, NULL);
    else if (kind == CL_INVALID_MEM_OBJECT && cl->clGetMemObjectInfo)
        cl->clGetMemObjectInfo(handle, CL_MEM_CONTEXT, bytes, &context, NULL);
    else if (kind == CL_INVALID_PROGRAM && cl->clGetProgramInfo)
        cl->clGetProgramInfo(handle, CL_PROGRAM_CONTEXT, bytes, &context, NULL);
    else if (kind == CL_INVALID_KERNEL && cl->clGetKernelInfo)
        cl->clGetKernelInfo(handle, CL_KERNEL_CONTEXT, bytes, &context, NULL);
    else if (kind == CL_INVALID_EVENT && cl->clGetEventInfo)
        cl->clGetEventInfo(handle, CL_EVENT_CONTEXT, bytes, &context, NULL);
    return context;
}

static cl_device_id first_device(const cl_icd_dispatch *cl, cl_context context) {
    size_t bytes = 0;
    if (!context || !cl->clGetContextInfo ||
        cl->clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &bytes) != CL_SUCCESS)
        return NULL;
    cl_device_id *devices = cleat_allocate_zeroed(1, bytes + sizeof(cl_device_id));
    if (!devices)
        return NULL;
    cl->clGetContextInfo(context, CL_CONTEXT_DEVICES, bytes, devices, NULL);
    cl_device_id first = devices[0];
    free(devices);
    return first;
}

static cl_platform_id platform_of(const cl_icd_dispatch *cl, void *handle, cl_int kind) {
    if (kind == CL_INVALID_PLATFORM)
        return handle;
    cl_device_id device = kind == CL_INVALID_DEVICE ? handle : first_device(cl, context_of(cl, handle, kind));
    cl_platform_id platform = NULL;
    if (device && cl->clGetDeviceInfo)
        cl->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    return platform;
}

/* 0 if the driver will not say. */
static size_t measure(const cl_icd_dispatch *cl, void *handle, cl_int kind) {
    static const struct {
        char version[sizeof "OpenCL 1.0"];
        size_t bytes;
    } ends[] = {
        {"OpenCL 1.0", offsetof(cl_icd_dispatch, clSetEventCallback)},
        {"OpenCL 1.1", offsetof(cl_icd_dispatch, clCreateSubDevices)},
        {"OpenCL 1.2", offsetof(cl_icd_dispatch, clGetDeviceIDsFromD3D11KHR)},
        {"OpenCL 2.0", offsetof(cl_icd_dispatch, clCloneKernel)},
        {"OpenCL 2.1", offsetof(cl_icd_dispatch, clSetProgramReleaseCallback)},
        {"OpenCL 2.2", offsetof(cl_icd_dispatch, clCreateBufferWithProperties)},
    };
    char version[1024] = "";
    cl_platform_id platform = platform_of(cl, handle, kind);
    if (!platform || !cl->clGetPlatformInfo ||
        cl->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version, version, NULL) != CL_SUCCESS)
        return 0;
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++)
        if (memcmp(version, ends[i].version, sizeof ends[i].version - 1) == 0)
            return ends[i].bytes;
    return sizeof(cl_icd_dispatch);
}

/* Two threads may remember one table twice, which costs only a slot. */
size_t cleat_measure_table(void *handle, cl_int kind) {
    const cl_icd_dispatch *table = cleat_table_of(handle);
    size_t bytes = table == atomic_load(&cleat_sole_table) ? sizeof *table : measure(table, handle, kind);
    if (bytes == 0)
        return offsetof(cl_icd_dispatch, clSetEventCallback);
    unsigned slot = atomic_load(&known_count) < CLEAT_KNOWN_TABLES ? atomic_fetch_add(&known_count, 1) : UINT32_MAX;
    if (slot < CLEAT_KNOWN_TABLES) {
        cleat_known_tables[slot].bytes = bytes;
        atomic_store_explicit(&cleat_known_tables[slot].table, table, memory_order_release);
    }
    return bytes;
}
