/* The table behind cleat_opencl: for each function, a trampoline to the driver that owns the handle. */
#include "runtime/drivers/dispatch.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>

#include "runtime/drivers/platforms.h"
#include "runtime/drivers/signals.h"

typedef void(CL_CALLBACK *context_callback)(cl_context, void *);
typedef void(CL_CALLBACK *error_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *free_callback)(cl_command_queue, cl_uint, void **, void *);
typedef void(CL_CALLBACK *memory_callback)(cl_mem, void *);
typedef void(CL_CALLBACK *native_kernel)(void *);
typedef void(CL_CALLBACK *program_callback)(cl_program, void *);

const cl_icd_dispatch *_Atomic cleat_sole_table;

/* clang-format off */
#define INVALID(handle) _Generic((handle),      \
    cl_platform_id:   CL_INVALID_PLATFORM,      \
    cl_device_id:     CL_INVALID_DEVICE,        \
    cl_context:       CL_INVALID_CONTEXT,       \
    cl_command_queue: CL_INVALID_COMMAND_QUEUE, \
    cl_mem:           CL_INVALID_MEM_OBJECT,    \
    cl_sampler:       CL_INVALID_SAMPLER,       \
    cl_program:       CL_INVALID_PROGRAM,       \
    cl_kernel:        CL_INVALID_KERNEL,        \
    cl_event:         CL_INVALID_EVENT)
/* clang-format on */

/* For a function of OpenCL 1.0, which every table has room for, this folds to nothing. */
__attribute__((always_inline)) static inline bool reaches(size_t offset, void *handle, cl_int invalid) {
    return offset < offsetof(cl_icd_dispatch, clSetEventCallback) || offset < cleat_table_bytes(handle, invalid);
}

/* The function of the handle's driver; NULL if it has none, or the handle is NULL. And then the code to give. */
#define FIND(name, handle)                                                                                             \
    ((handle) && reaches(offsetof(cl_icd_dispatch, name), handle, INVALID(handle)) ? cleat_table_of(handle)->name      \
                                                                                   : NULL)
#define REFUSAL(handle) ((handle) ? CL_INVALID_OPERATION : INVALID(handle))

static void *refuse(cl_int *error, cl_int code) {
    if (error)
        *error = code;
    return NULL;
}

/* NAMED(F, int, char, long) is F(int, handle), F(char, a2), F(long, a1). */
#define NAMED(F, ...)                                                                                                  \
    PICK(__VA_ARGS__, N14, N13, N12, N11, N10, N9, N8, N7, N6, N5, N4, N3, N2, N1, )(F, handle, __VA_ARGS__)
#define PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, picked, ...) picked

#define N1(F, name, type)       F(type, name)
#define N2(F, name, type, ...)  F(type, name), N1(F, a1, __VA_ARGS__)
#define N3(F, name, type, ...)  F(type, name), N2(F, a2, __VA_ARGS__)
#define N4(F, name, type, ...)  F(type, name), N3(F, a3, __VA_ARGS__)
#define N5(F, name, type, ...)  F(type, name), N4(F, a4, __VA_ARGS__)
#define N6(F, name, type, ...)  F(type, name), N5(F, a5, __VA_ARGS__)
#define N7(F, name, type, ...)  F(type, name), N6(F, a6, __VA_ARGS__)
#define N8(F, name, type, ...)  F(type, name), N7(F, a7, __VA_ARGS__)
#define N9(F, name, type, ...)  F(type, name), N8(F, a8, __VA_ARGS__)
#define N10(F, name, type, ...) F(type, name), N9(F, a9, __VA_ARGS__)
#define N11(F, name, type, ...) F(type, name), N10(F, a10, __VA_ARGS__)
#define N12(F, name, type, ...) F(type, name), N11(F, a11, __VA_ARGS__)
#define N13(F, name, type, ...) F(type, name), N12(F, a12, __VA_ARGS__)
#define N14(F, name, type, ...) F(type, name), N13(F, a13, __VA_ARGS__)
#define PARAMETER(type, name)   type name
#define ARGUMENT(type, name)    name

#define STATUS(name, ...)                                                                                              \
    static cl_int CL_API_CALL call_##name(NAMED(PARAMETER, __VA_ARGS__)) {                                             \
        cl_int(CL_API_CALL *function)(__VA_ARGS__) = FIND(name, handle);                                               \
        return function ? function(NAMED(ARGUMENT, __VA_ARGS__)) : REFUSAL(handle);                                    \
    }
#define OBJECT(result, name, ...)                                                                                      \
    static result CL_API_CALL call_##name(NAMED(PARAMETER, __VA_ARGS__), cl_int *error) {                              \
        result(CL_API_CALL *function)(__VA_ARGS__, cl_int *) = FIND(name, handle);                                     \
        return function ? function(NAMED(ARGUMENT, __VA_ARGS__), error) : refuse(error, REFUSAL(handle));              \
    }
#define SPECIAL(name)
#include "runtime/drivers/opencl_functions.h"
#undef STATUS
#undef OBJECT
#undef SPECIAL

static cl_int CL_API_CALL call_clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    if (platforms ? capacity == 0 : !count)
        return CL_INVALID_VALUE;
    cleat_device_list all = cleat_find_devices(CLEAT_ALL_DRIVERS);
    cl_uint found = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (i > 0 && all.devices[i].platform == all.devices[i - 1].platform)
            continue;
        if (platforms && found < capacity)
            platforms[found] = all.devices[i].platform;
        found++;
    }
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

/* The platform that the properties name; else the first that has a device of this type; else the first. */
static cl_platform_id platform_for(const cl_context_properties *properties, cl_device_type type) {
    for (; properties && properties[0]; properties += 2)
        if (properties[0] == CL_CONTEXT_PLATFORM)
            return (cl_platform_id)properties[1]; /* NOLINT(performance-no-int-to-ptr) */
    cleat_device_list all = cleat_find_devices(CLEAT_ALL_DRIVERS);
    for (size_t i = 0; i < all.count; i++)
        if (all.devices[i].type & type)
            return all.devices[i].platform;
    return all.count ? all.devices[0].platform : NULL;
}

static cl_context CL_API_CALL call_clCreateContext(const cl_context_properties *properties, cl_uint count,
                                                   const cl_device_id *devices, error_callback notify, void *data,
                                                   cl_int *error) {
    if (!devices || count == 0)
        return refuse(error, CL_INVALID_VALUE);
    __auto_type function = FIND(clCreateContext, devices[0]);
    return function ? function(properties, count, devices, notify, data, error) : refuse(error, REFUSAL(devices[0]));
}

static cl_context CL_API_CALL call_clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                                           error_callback notify, void *data, cl_int *error) {
    cl_platform_id platform = platform_for(properties, type);
    const cl_context_properties named[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    __auto_type function = FIND(clCreateContextFromType, platform);
    return function ? function(properties ? properties : named, type, notify, data, error)
                    : refuse(error, REFUSAL(platform));
}

static cl_int CL_API_CALL call_clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info what,
                                                     size_t capacity, void *value, size_t *bytes) {
    cl_platform_id platform = platform_for(properties, CL_DEVICE_TYPE_GPU);
    __auto_type function = FIND(clGetGLContextInfoKHR, platform);
    return function ? function(properties, what, capacity, value, bytes) : REFUSAL(platform);
}

static cl_int CL_API_CALL call_clWaitForEvents(cl_uint count, const cl_event *events) {
    if (!events || count == 0)
        return CL_INVALID_VALUE;
    __auto_type function = FIND(clWaitForEvents, events[0]);
    return function ? function(count, events) : REFUSAL(events[0]);
}

/* A driver may load its compiler as late as this, and the compiler install signal handlers. */
#define WATCHED(statement)                                                                                             \
    do {                                                                                                               \
        cleat_signal_watch watch;                                                                                      \
        cleat_signals_watch(&watch);                                                                                   \
        statement;                                                                                                     \
        cleat_signals_repair(&watch);                                                                                  \
    } while (0)

static cl_int CL_API_CALL call_clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                                              const char *options, program_callback notify, void *data) {
    __auto_type function = FIND(clBuildProgram, program);
    cl_int code = REFUSAL(program);
    if (function)
        WATCHED(code = function(program, device_count, devices, options, notify, data));
    return code;
}

static cl_int CL_API_CALL call_clCompileProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                                                const char *options, cl_uint header_count, const cl_program *headers,
                                                const char **header_names, program_callback notify, void *data) {
    __auto_type function = FIND(clCompileProgram, program);
    cl_int code = REFUSAL(program);
    if (function)
        WATCHED(code = function(program, device_count, devices, options, header_count, headers, header_names, notify,
                                data));
    return code;
}

static cl_program CL_API_CALL call_clLinkProgram(cl_context context, cl_uint device_count, const cl_device_id *devices,
                                                 const char *options, cl_uint input_count, const cl_program *inputs,
                                                 program_callback notify, void *data, cl_int *error) {
    __auto_type function = FIND(clLinkProgram, context);
    if (!function)
        return refuse(error, REFUSAL(context));
    cl_program program;
    WATCHED(program = function(context, device_count, devices, options, input_count, inputs, notify, data, error));
    return program;
}

/* Only ever a hint. */
static cl_int CL_API_CALL call_clUnloadCompiler(void) {
    return CL_SUCCESS;
}

static void *CL_API_CALL call_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    __auto_type function = FIND(clGetExtensionFunctionAddressForPlatform, platform);
    return function && name ? function(platform, name) : NULL;
}

static void *CL_API_CALL call_clGetExtensionFunctionAddress(const char *name) {
    cleat_device_list all = cleat_find_devices(CLEAT_ALL_DRIVERS);
    void *address = NULL;
    for (size_t i = 0; name && !address && i < all.count; i++) {
        __auto_type function = FIND(clGetExtensionFunctionAddress, all.devices[i].platform);
        address = function ? function(name) : NULL;
    }
    return address;
}

/* NVIDIA's driver hands an address out again before it has done freeing it. The new allocation then fails. */
static pthread_mutex_t shared_memory_lock = PTHREAD_MUTEX_INITIALIZER;

static void *CL_API_CALL call_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
    __auto_type function = FIND(clSVMAlloc, context);
    if (!function)
        return NULL;
    pthread_mutex_lock(&shared_memory_lock);
    void *memory = function(context, flags, bytes, alignment);
    pthread_mutex_unlock(&shared_memory_lock);
    return memory;
}

static void CL_API_CALL call_clSVMFree(cl_context context, void *memory) {
    __auto_type function = FIND(clSVMFree, context);
    if (!function)
        return;
    pthread_mutex_lock(&shared_memory_lock);
    function(context, memory);
    pthread_mutex_unlock(&shared_memory_lock);
}

#define STATUS(name, ...)         SPECIAL(name)
#define OBJECT(result, name, ...) SPECIAL(name)

const cl_icd_dispatch *cleat_opencl(void) {
    static const cl_icd_dispatch trampolines = {
#define SPECIAL(name) .name = call_##name,
#include "runtime/drivers/opencl_functions.h"
#undef SPECIAL
    };
    return &trampolines;
}

void cleat_dispatch_only_to(void *library) {
    static cl_icd_dispatch exported;
#define SPECIAL(name) exported.name = dlsym(library, #name);
#include "runtime/drivers/opencl_functions.h"
#undef SPECIAL
    atomic_store_explicit(&cleat_sole_table, &exported, memory_order_release);
}
