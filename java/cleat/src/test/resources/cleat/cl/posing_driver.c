/* An OpenCL driver for PosingDriverTest. It stands in front of PoCL, reports the version in POSE_VERSION, and claims
 * what PoCL lacks. It answers those calls from their arguments, so that a test sees that they arrived.
 * With POSE_NVIDIA set, it also has that vendor's name and weaknesses. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PLACE               size_t room, void *to, size_t *size
#define ANSWER(type, value) answer(&(type){value}, sizeof(type), room, to, size)
#define TEXT(text)          answer(text, strlen(text) + 1, room, to, size)

static cl_icd_dispatch pocl;
static cl_uint pipe_packet_bytes, pipe_packets;

#include "nvidia_rules.h"

static cl_int answer(const void *value, size_t bytes, PLACE) {
    if (to && room < bytes)
        return CL_INVALID_VALUE;
    if (to)
        memcpy(to, value, bytes);
    if (size)
        *size = bytes;
    return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info what, PLACE) {
    if (what == CL_PLATFORM_VENDOR && getenv("POSE_NVIDIA"))
        return TEXT("NVIDIA Corporation");
    return what == CL_PLATFORM_HOST_TIMER_RESOLUTION ? ANSWER(cl_ulong, 1)
                                                     : pocl.clGetPlatformInfo(platform, what, room, to, size);
}

static cl_int device_info(cl_device_id device, cl_device_info what, PLACE) {
    switch (what) {
    case CL_DEVICE_VERSION:
        return TEXT(getenv("POSE_VERSION"));
    case CL_DEVICE_IL_VERSION:
        return TEXT("SPIR-V_1.2");
    case CL_DEVICE_BUILT_IN_KERNELS:
        return TEXT("first;second");
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
        return ANSWER(cl_uint, 1);
    default:
        return pocl.clGetDeviceInfo(device, what, room, to, size);
    }
}

static cl_mem create_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_bytes, cl_uint packets,
                          const cl_pipe_properties *properties, cl_int *code) {
    pipe_packet_bytes = packet_bytes;
    pipe_packets = packets;
    return pocl.clCreateBuffer(context, 0, 1, NULL, code);
}

static cl_int pipe_info(cl_mem pipe, cl_pipe_info what, PLACE) {
    return ANSWER(cl_uint, what == CL_PIPE_PACKET_SIZE ? pipe_packet_bytes : pipe_packets);
}

/* Its intermediate language is OpenCL C. */
static cl_program create_with_il(cl_context context, const void *il, size_t bytes, cl_int *code) {
    return pocl.clCreateProgramWithSource(context, 1, (const char **)&il, &bytes, code);
}

static cl_program create_built_in(cl_context context, cl_uint count, const cl_device_id *devices, const char *names,
                                  cl_int *code) {
    char source[128];
    snprintf(source, sizeof source, "kernel void %s(global int *out) {}", names);
    return create_with_il(context, source, strlen(source), code);
}

static cl_int set_constant(cl_program program, cl_uint id, size_t bytes, const void *value) {
    printf("constant %u: %zu bytes, from %d\n", id, bytes, *(const char *)value);
    return fflush(stdout);
}

static cl_int set_release_callback(cl_program program, void (*callback)(cl_program, void *), void *data) {
    callback(program, data);
    return CL_SUCCESS;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device, const cl_queue_properties *properties,
                                     cl_int *code) {
    for (; *properties; properties += 2)
        printf("queue property %#x: %d\n", (unsigned)properties[0], (int)properties[1]);
    return pocl.clCreateCommandQueue(context, device, 0, code);
}

static cl_int set_default_queue(cl_context context, cl_device_id device, cl_command_queue queue) {
    puts("default queue");
    return fflush(stdout);
}

static cl_int sub_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info what, size_t input_bytes,
                             const void *input, PLACE) {
    size_t last = ((const size_t *)input)[input_bytes / sizeof(size_t) - 1];
    return ANSWER(size_t, what == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE ? last / 8 : 8);
}

static cl_int host_timer(cl_device_id device, cl_ulong *host) {
    *host = 22;
    return CL_SUCCESS;
}

static cl_int both_timers(cl_device_id device, cl_ulong *own, cl_ulong *host) {
    *own = 11;
    return host_timer(device, host);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *code) {
    if (notify)
        notify("a word from the driver", NULL, 0, data);
    return pocl.clCreateContext(properties, count, devices, NULL, NULL, code);
}

/* Every handle of PoCL's points to one table of functions. */
static cl_platform_id stand_in_front(void) {
    cl_platform_id platform;
    void *(*find)(const char *) = dlsym(dlopen("libpocl.so.2", RTLD_LAZY), "clGetExtensionFunctionAddress");
    ((cl_api_clGetPlatformIDs)find("clIcdGetPlatformIDsKHR"))(1, &platform, NULL);
    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    size_t into_page = (uintptr_t)table % (size_t)sysconf(_SC_PAGESIZE);
    mprotect((char *)table - into_page, into_page + sizeof *table, PROT_READ | PROT_WRITE);
    pocl = *table;
    table->clGetPlatformInfo = platform_info;
    table->clGetDeviceInfo = device_info;
    table->clCreatePipe = create_pipe;
    table->clGetPipeInfo = pipe_info;
    table->clCreateProgramWithIL = create_with_il;
    table->clCreateProgramWithBuiltInKernels = create_built_in;
    table->clSetProgramSpecializationConstant = set_constant;
    table->clSetProgramReleaseCallback = set_release_callback;
    table->clCreateCommandQueueWithProperties = create_queue;
    table->clSetDefaultDeviceCommandQueue = set_default_queue;
    table->clGetKernelSubGroupInfo = sub_group_info;
    table->clGetHostTimer = host_timer;
    table->clGetDeviceAndHostTimer = both_timers;
    table->clCreateContext = create_context;
    if (getenv("POSE_NVIDIA"))
        impose_nvidia_rules(table);
    return platform;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    static cl_platform_id platform;
    platform = platform ? platform : stand_in_front();
    if (platforms && room)
        platforms[0] = platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}
