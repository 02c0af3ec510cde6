/* An OpenCL driver that does nothing, so that a benchmark sees the cost of a binding alone. It has one device, and one
 * object of each kind. Every command is complete at once, and every program is bitonic_step(global int *, int, int).
 * OCL_ICD_VENDORS set to this library makes it the only driver. */
#include <string.h>

#include <cleat/opencl.h>

/* The end of every info function's parameters, and the ways to fill them in. */
#define PLACE             size_t room, void *to, size_t *size
#define NUMBER(type, ...) answer(&(type){__VA_ARGS__}, sizeof(type), room, to, size)
#define HANDLE(object)    NUMBER(void *, &(object))
#define TEXT(text)        answer(text, strlen(text) + 1, room, to, size)

enum { GROUP_ITEMS = 1024, BUFFER_BYTES = 1 << 30 };

static cl_icd_dispatch table;

static struct object {
    const cl_icd_dispatch *table;
} platform = {&table}, device = {&table}, context = {&table}, queue = {&table}, buffer = {&table}, program = {&table},
  kernel = {&table}, event = {&table};

static inline cl_int answer(const void *value, size_t bytes, PLACE) {
    if (to && room < bytes)
        return CL_INVALID_VALUE;
    if (to)
        memcpy(to, value, bytes);
    if (size)
        *size = bytes;
    return CL_SUCCESS;
}

static cl_int list_one(void *object, void *list, cl_uint *count) {
    if (list)
        memcpy(list, &object, sizeof object);
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static void *made(struct object *object, cl_int *code) {
    if (code)
        *code = CL_SUCCESS;
    return object;
}

static cl_int completed(cl_event *done) {
    if (done)
        *done = (cl_event)&event;
    return CL_SUCCESS;
}

/* The functions below have OpenCL's parameters, and look at few of them. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static cl_int platform_info(cl_platform_id self, cl_platform_info what, PLACE) {
    switch (what) {
    case CL_PLATFORM_VERSION:
        return TEXT("OpenCL 1.2 null");
    case CL_PLATFORM_PROFILE:
        return TEXT("FULL_PROFILE");
    case CL_PLATFORM_EXTENSIONS:
        return TEXT("cl_khr_icd");
    default:
        return TEXT("null");
    }
}

static cl_int device_info(cl_device_id self, cl_device_info what, PLACE) {
    static const size_t ITEMS[] = {GROUP_ITEMS, GROUP_ITEMS, GROUP_ITEMS};
    switch (what) {
    case CL_DEVICE_NAME:
    case CL_DEVICE_VENDOR:
    case CL_DRIVER_VERSION:
        return TEXT("null");
    case CL_DEVICE_VERSION:
        return TEXT("OpenCL 1.2 null");
    case CL_DEVICE_OPENCL_C_VERSION:
        return TEXT("OpenCL C 1.2 null");
    case CL_DEVICE_PROFILE:
        return TEXT("FULL_PROFILE");
    case CL_DEVICE_EXTENSIONS:
        return TEXT("");
    case CL_DEVICE_PLATFORM:
        return HANDLE(platform);
    case CL_DEVICE_PARENT_DEVICE:
        return NUMBER(void *, NULL);
    case CL_DEVICE_TYPE:
        return NUMBER(cl_device_type, CL_DEVICE_TYPE_CPU);
    case CL_DEVICE_ADDRESS_BITS:
        return NUMBER(cl_uint, 64);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
        return NUMBER(cl_uint, 3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer(ITEMS, sizeof ITEMS, room, to, size);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
    case CL_DEVICE_MAX_PARAMETER_SIZE:
        return NUMBER(size_t, GROUP_ITEMS);
    case CL_DEVICE_QUEUE_PROPERTIES:
        return NUMBER(cl_command_queue_properties, CL_QUEUE_PROFILING_ENABLE);
    case CL_DEVICE_LOCAL_MEM_SIZE:
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return NUMBER(cl_ulong, BUFFER_BYTES);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_IMAGE_SUPPORT:
        return NUMBER(cl_bool, CL_FALSE);
    default:
        return NUMBER(cl_uint, 1);
    }
}

static cl_int context_info(cl_context self, cl_context_info what, PLACE) {
    return what == CL_CONTEXT_DEVICES ? HANDLE(device) : NUMBER(cl_uint, 1);
}

static cl_int queue_info(cl_command_queue self, cl_command_queue_info what, PLACE) {
    switch (what) {
    case CL_QUEUE_CONTEXT:
        return HANDLE(context);
    case CL_QUEUE_DEVICE:
        return HANDLE(device);
    case CL_QUEUE_PROPERTIES:
        return NUMBER(cl_command_queue_properties, CL_QUEUE_PROFILING_ENABLE);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int buffer_info(cl_mem self, cl_mem_info what, PLACE) {
    switch (what) {
    case CL_MEM_CONTEXT:
        return HANDLE(context);
    case CL_MEM_TYPE:
        return NUMBER(cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
        return NUMBER(cl_mem_flags, CL_MEM_READ_WRITE);
    case CL_MEM_SIZE:
        return NUMBER(size_t, BUFFER_BYTES);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int program_info(cl_program self, cl_program_info what, PLACE) {
    switch (what) {
    case CL_PROGRAM_CONTEXT:
        return HANDLE(context);
    case CL_PROGRAM_DEVICES:
        return HANDLE(device);
    case CL_PROGRAM_NUM_DEVICES:
        return NUMBER(cl_uint, 1);
    case CL_PROGRAM_NUM_KERNELS:
        return NUMBER(size_t, 1);
    case CL_PROGRAM_KERNEL_NAMES:
        return TEXT("bitonic_step");
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int build_info(cl_program self, cl_device_id on, cl_program_build_info what, PLACE) {
    return what == CL_PROGRAM_BUILD_STATUS ? NUMBER(cl_build_status, CL_BUILD_SUCCESS) : TEXT("");
}

static cl_int kernel_info(cl_kernel self, cl_kernel_info what, PLACE) {
    switch (what) {
    case CL_KERNEL_CONTEXT:
        return HANDLE(context);
    case CL_KERNEL_PROGRAM:
        return HANDLE(program);
    case CL_KERNEL_FUNCTION_NAME:
        return TEXT("bitonic_step");
    case CL_KERNEL_NUM_ARGS:
        return NUMBER(cl_uint, 3);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int argument_info(cl_kernel self, cl_uint index, cl_kernel_arg_info what, PLACE) {
    static const char *const NAMES[] = {"keys", "distance", "run"};
    switch (what) {
    case CL_KERNEL_ARG_NAME:
        return index < 3 ? TEXT(NAMES[index]) : CL_INVALID_ARG_INDEX;
    case CL_KERNEL_ARG_TYPE_NAME:
        return TEXT(index ? "int" : "int*");
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return NUMBER(cl_uint, index ? CL_KERNEL_ARG_ADDRESS_PRIVATE : CL_KERNEL_ARG_ADDRESS_GLOBAL);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return NUMBER(cl_uint, CL_KERNEL_ARG_ACCESS_NONE);
    default:
        return NUMBER(cl_kernel_arg_type_qualifier, CL_KERNEL_ARG_TYPE_NONE);
    }
}

static cl_int group_info(cl_kernel self, cl_device_id on, cl_kernel_work_group_info what, PLACE) {
    static const size_t NONE[3];
    if (what == CL_KERNEL_COMPILE_WORK_GROUP_SIZE)
        return answer(NONE, sizeof NONE, room, to, size);
    return NUMBER(size_t, what == CL_KERNEL_WORK_GROUP_SIZE ? GROUP_ITEMS : 0);
}

static cl_int event_info(cl_event self, cl_event_info what, PLACE) {
    switch (what) {
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return NUMBER(cl_int, CL_COMPLETE);
    case CL_EVENT_CONTEXT:
        return HANDLE(context);
    case CL_EVENT_COMMAND_QUEUE:
        return HANDLE(queue);
    case CL_EVENT_COMMAND_TYPE:
        return NUMBER(cl_command_type, CL_COMMAND_MARKER);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int profiling_info(cl_event self, cl_profiling_info what, PLACE) {
    return NUMBER(cl_ulong, 0);
}

static cl_int list_devices(cl_platform_id self, cl_device_type type, cl_uint room, cl_device_id *list, cl_uint *count) {
    return type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT) ? list_one(&device, list, count) : CL_DEVICE_NOT_FOUND;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *code) {
    return made(&context, code);
}

static cl_command_queue create_queue(cl_context in, cl_device_id on, cl_command_queue_properties flags, cl_int *code) {
    return made(&queue, code);
}

static cl_mem create_buffer(cl_context in, cl_mem_flags flags, size_t bytes, void *host, cl_int *code) {
    return made(&buffer, code);
}

static cl_program create_program(cl_context in, cl_uint count, const char **texts, const size_t *sizes, cl_int *code) {
    return made(&program, code);
}

static cl_kernel create_kernel(cl_program of, const char *name, cl_int *code) {
    return made(&kernel, code);
}

static cl_event create_user_event(cl_context in, cl_int *code) {
    return made(&event, code);
}

static cl_int call_back(cl_event self, cl_int status, void (*notify)(cl_event, cl_int, void *), void *data) {
    notify(self, status, data);
    return CL_SUCCESS;
}

#define ORDER cl_uint wait_count, const cl_event *wait, cl_event *done

static cl_int launch(cl_command_queue on, cl_kernel which, cl_uint axes, const size_t *offset, const size_t *global,
                     const size_t *local, ORDER) {
    return completed(done);
}

static cl_int read_buffer(cl_command_queue on, cl_mem from, cl_bool blocks, size_t at, size_t bytes, void *to, ORDER) {
    return completed(done);
}

static cl_int write_buffer(cl_command_queue on, cl_mem to, cl_bool blocks, size_t at, size_t bytes, const void *from,
                           ORDER) {
    return completed(done);
}

static cl_int fill_buffer(cl_command_queue on, cl_mem to, const void *pattern, size_t width, size_t at, size_t bytes,
                          ORDER) {
    return completed(done);
}

static cl_int mark(cl_command_queue on, ORDER) {
    return completed(done);
}

static cl_int succeed(void) {
    return CL_SUCCESS;
}

CLEAT_EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *list, cl_uint *count) {
    return list_one(&platform, list, count);
}

CLEAT_EXPORT void *clGetExtensionFunctionAddress(const char *name) {
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)clIcdGetPlatformIDsKHR;
    return strcmp(name, "clGetPlatformInfo") == 0 ? (void *)platform_info : NULL;
}

__attribute__((constructor)) static void fill_table(void) {
    cl_int (*const anything)(void) = succeed;
    for (size_t at = 0; at < sizeof table; at += sizeof anything)
        memcpy((char *)&table + at, &anything, sizeof anything);
    table.clGetPlatformInfo = platform_info;
    table.clGetDeviceInfo = device_info;
    table.clGetContextInfo = context_info;
    table.clGetCommandQueueInfo = queue_info;
    table.clGetMemObjectInfo = buffer_info;
    table.clGetProgramInfo = program_info;
    table.clGetProgramBuildInfo = build_info;
    table.clGetKernelInfo = kernel_info;
    table.clGetKernelArgInfo = argument_info;
    table.clGetKernelWorkGroupInfo = group_info;
    table.clGetEventInfo = event_info;
    table.clGetEventProfilingInfo = profiling_info;
    table.clGetDeviceIDs = list_devices;
    table.clCreateContext = create_context;
    table.clCreateCommandQueue = create_queue;
    table.clCreateBuffer = create_buffer;
    table.clCreateProgramWithSource = create_program;
    table.clCreateKernel = create_kernel;
    table.clCreateUserEvent = create_user_event;
    table.clSetEventCallback = call_back;
    table.clEnqueueNDRangeKernel = launch;
    table.clEnqueueReadBuffer = read_buffer;
    table.clEnqueueWriteBuffer = write_buffer;
    table.clEnqueueFillBuffer = fill_buffer;
    table.clEnqueueMarkerWithWaitList = mark;
    table.clEnqueueBarrierWithWaitList = mark;
}
