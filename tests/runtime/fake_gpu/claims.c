/* With FAKE_GPU_CLAIMS, what PoCL lacks. These calls are answered from their arguments, or print them, so that a test
 * sees that they arrived. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parts.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define PLACE               size_t room, void *to, size_t *size
#define ANSWER(type, value) answer(&(type){value}, sizeof(type), room, to, size)
#define TEXT(text)          answer(text, strlen(text) + 1, room, to, size)

/* A pipe is a buffer of this size. */
enum { PIPE_BYTES = 4099 };

static cl_icd_dispatch behind;
static char version[32];
static cl_uint pipe_packet_bytes, pipe_packets;

static cl_int platform_info(cl_platform_id platform, cl_platform_info what, PLACE) {
    return what == CL_PLATFORM_HOST_TIMER_RESOLUTION ? ANSWER(cl_ulong, 1)
                                                     : behind.clGetPlatformInfo(platform, what, room, to, size);
}

static cl_int device_info(cl_device_id device, cl_device_info what, PLACE) {
    switch (what) {
    case CL_DEVICE_VERSION:
        return TEXT(version);
    case CL_DEVICE_IL_VERSION:
        return TEXT("SPIR-V_1.2");
    case CL_DEVICE_BUILT_IN_KERNELS:
        return TEXT("first;second");
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
        return ANSWER(cl_ulong, CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT);
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
        return ANSWER(cl_uint, 1);
    default:
        return behind.clGetDeviceInfo(device, what, room, to, size);
    }
}

static cl_mem create_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_bytes, cl_uint packets,
                          const cl_pipe_properties *properties, cl_int *code) {
    pipe_packet_bytes = packet_bytes;
    pipe_packets = packets;
    return behind.clCreateBuffer(context, 0, PIPE_BYTES, NULL, code);
}

static cl_int memory_info(cl_mem memory, cl_mem_info what, PLACE) {
    size_t bytes = 0;
    behind.clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    return what == CL_MEM_TYPE && bytes == PIPE_BYTES ? ANSWER(cl_mem_object_type, CL_MEM_OBJECT_PIPE)
                                                      : behind.clGetMemObjectInfo(memory, what, room, to, size);
}

static cl_int pipe_info(cl_mem pipe, cl_pipe_info what, PLACE) {
    return ANSWER(cl_uint, what == CL_PIPE_PACKET_SIZE ? pipe_packet_bytes : pipe_packets);
}

/* Its intermediate language is OpenCL C. */
static cl_program create_with_il(cl_context context, const void *il, size_t bytes, cl_int *code) {
    return behind.clCreateProgramWithSource(context, 1, &(const char *){il}, &bytes, code);
}

static cl_program create_built_in(cl_context context, cl_uint count, const cl_device_id *devices, const char *names,
                                  cl_int *code) {
    char source[128];
    (void)snprintf(source, sizeof source, "kernel void %s(global int *out) {}", names);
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
    return behind.clCreateCommandQueue(context, device, 0, code);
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
    return behind.clCreateContext(properties, count, devices, NULL, NULL, code);
}

void install_claims(cl_icd_dispatch *table) {
    const char *claimed = getenv("FAKE_GPU_CLAIMS");
    if (!claimed)
        return;
    (void)snprintf(version, sizeof version, "OpenCL %s HSTR: pthread", claimed);
    behind = *table;
    table->clGetPlatformInfo = platform_info;
    table->clGetDeviceInfo = device_info;
    table->clCreatePipe = create_pipe;
    table->clGetPipeInfo = pipe_info;
    table->clGetMemObjectInfo = memory_info;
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
}
