/* Failures of the calls that make, retain and release objects. */
#include "parts.h"

static cl_icd_dispatch behind;

/* clang-format off */
#define DEVICES cl_uint count, const cl_device_id *ids
#define PIXELS  cl_mem_flags flags, const cl_image_format *format

#define CREATORS(X)                                                                                                    \
    X(clCreateContext, cl_context, CONTEXT, FAKE_CREATE, CL_SUCCESS,                                                   \
      (const cl_context_properties *properties, DEVICES, listener notify, void *data),                                 \
      (properties, count, ids, notify, data))                                                                          \
    X(clCreateContextFromType, cl_context, CONTEXT, FAKE_CREATE, CL_SUCCESS,                                           \
      (const cl_context_properties *properties, cl_device_type type, listener notify, void *data),                     \
      (properties, type, notify, data))                                                                                \
    X(clCreateCommandQueue, cl_command_queue, QUEUE, FAKE_CREATE, CL_SUCCESS,                                          \
      (cl_context context, cl_device_id id, cl_command_queue_properties properties), (context, id, properties))        \
    X(clCreateCommandQueueWithProperties, cl_command_queue, QUEUE, FAKE_CREATE, CL_SUCCESS,                            \
      (cl_context context, cl_device_id id, const cl_queue_properties *properties), (context, id, properties))         \
    X(clCreateBuffer, cl_mem, MEMORY, FAKE_ALLOCATE, vet_allocation(bytes),                                            \
      (cl_context context, cl_mem_flags flags, size_t bytes, void *host), (context, flags, bytes, host))               \
    X(clCreateBufferWithProperties, cl_mem, MEMORY, FAKE_ALLOCATE, vet_allocation(bytes),                              \
      (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t bytes, void *host),         \
      (context, properties, flags, bytes, host))                                                                       \
    X(clCreateSubBuffer, cl_mem, MEMORY, FAKE_CREATE, CL_SUCCESS,                                                      \
      (cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type, const void *range), (whole, flags, type, range))  \
    X(clCreateImage, cl_mem, MEMORY, FAKE_ALLOCATE, CL_SUCCESS,                                                        \
      (cl_context context, PIXELS, const cl_image_desc *shape, void *host), (context, flags, format, shape, host))     \
    X(clCreateImageWithProperties, cl_mem, MEMORY, FAKE_ALLOCATE, CL_SUCCESS,                                          \
      (cl_context context, const cl_mem_properties *properties, PIXELS, const cl_image_desc *shape, void *host),       \
      (context, properties, flags, format, shape, host))                                                               \
    X(clCreateImage2D, cl_mem, MEMORY, FAKE_ALLOCATE, CL_SUCCESS,                                                      \
      (cl_context context, PIXELS, size_t width, size_t height, size_t row, void *host),                               \
      (context, flags, format, width, height, row, host))                                                              \
    X(clCreateImage3D, cl_mem, MEMORY, FAKE_ALLOCATE, CL_SUCCESS,                                                      \
      (cl_context context, PIXELS, size_t width, size_t height, size_t depth, size_t row, size_t slice, void *host),   \
      (context, flags, format, width, height, depth, row, slice, host))                                                \
    X(clCreatePipe, cl_mem, MEMORY, FAKE_ALLOCATE, CL_SUCCESS,                                                         \
      (cl_context context, cl_mem_flags flags, cl_uint bytes, cl_uint packets, const cl_pipe_properties *properties),  \
      (context, flags, bytes, packets, properties))                                                                    \
    X(clCreateSampler, cl_sampler, SAMPLER, FAKE_CREATE, CL_SUCCESS,                                                   \
      (cl_context context, cl_bool is_normalized, cl_addressing_mode addressing, cl_filter_mode filter),               \
      (context, is_normalized, addressing, filter))                                                                    \
    X(clCreateSamplerWithProperties, cl_sampler, SAMPLER, FAKE_CREATE, CL_SUCCESS,                                     \
      (cl_context context, const cl_sampler_properties *properties), (context, properties))                            \
    X(clCreateProgramWithSource, cl_program, PROGRAM, FAKE_COMPILE, CL_SUCCESS,                                        \
      (cl_context context, cl_uint count, const char **texts, const size_t *sizes), (context, count, texts, sizes))    \
    X(clCreateProgramWithBinary, cl_program, PROGRAM, FAKE_CREATE, CL_SUCCESS,                                         \
      (cl_context context, DEVICES, const size_t *sizes, const unsigned char **binaries, cl_int *codes),               \
      (context, count, ids, sizes, binaries, codes))                                                                   \
    X(clCreateProgramWithIL, cl_program, PROGRAM, FAKE_CREATE, CL_SUCCESS,                                             \
      (cl_context context, const void *il, size_t bytes), (context, il, bytes))                                        \
    X(clCreateProgramWithBuiltInKernels, cl_program, PROGRAM, FAKE_CREATE, CL_SUCCESS,                                 \
      (cl_context context, DEVICES, const char *names), (context, count, ids, names))                                  \
    X(clLinkProgram, cl_program, PROGRAM, FAKE_BUILD, vet_version_1_2(),                                               \
      (cl_context context, DEVICES, const char *options, cl_uint unit_count, const cl_program *units,                  \
       build_listener notify, void *data), (context, count, ids, options, unit_count, units, notify, data))            \
    X(clCreateKernel, cl_kernel, KERNEL, FAKE_CREATE, CL_SUCCESS,                                                      \
      (cl_program program, const char *name), (program, name))                                                         \
    X(clCloneKernel, cl_kernel, KERNEL, FAKE_CREATE, CL_SUCCESS, (cl_kernel kernel), (kernel))                         \
    X(clCreateUserEvent, cl_event, EVENT, FAKE_WAIT, CL_SUCCESS, (cl_context context), (context))

/* These fill a list, or only tell its length. */
#define LISTS(X)                                                                                                       \
    X(clCreateKernelsInProgram, cl_kernel, KERNEL, (cl_program program), (program))                                    \
    X(clCreateSubDevices, cl_device_id, SUB_DEVICE,                                                                    \
      (cl_device_id whole, const cl_device_partition_property *how), (whole, how))

#define COUNTED(X)                                                                                                     \
    X(Context, cl_context, CONTEXT, true)                                                                              \
    X(CommandQueue, cl_command_queue, QUEUE, true)                                                                     \
    X(MemObject, cl_mem, MEMORY, true)                                                                                 \
    X(Sampler, cl_sampler, SAMPLER, true)                                                                              \
    X(Program, cl_program, PROGRAM, true)                                                                              \
    X(Kernel, cl_kernel, KERNEL, true)                                                                                 \
    X(Event, cl_event, EVENT, true)                                                                                    \
    X(Device, cl_device_id, SUB_DEVICE, is_sub_device(handle))
/* clang-format on */

static cl_int vet_allocation(size_t bytes) {
    return bytes > fake_gpu_pose.max_allocation_bytes ? CL_INVALID_BUFFER_SIZE : CL_SUCCESS;
}

static bool is_sub_device(cl_device_id id) {
    cl_device_id parent = NULL;
    pocl.clGetDeviceInfo(id, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), (void *)&parent, NULL);
    return parent;
}

#define DEFINE_CREATOR(name, type, kind, call, refusal, parameters, arguments)                                         \
    static type fake_##name(UNWRAP parameters, cl_int *error) {                                                        \
        cl_int code = (refusal);                                                                                       \
        code = code ? code : strike(call, #name, NULL);                                                                \
        type made = code ? refuse(code, error) : behind.name(UNWRAP arguments, error);                                 \
        count_references(made, kind, made != NULL);                                                                    \
        return made;                                                                                                   \
    }

#define DEFINE_LIST(name, type, kind, parameters, arguments)                                                           \
    static cl_int fake_##name(UNWRAP parameters, cl_uint room, type made[], cl_uint *length) {                         \
        cl_uint count = 0;                                                                                             \
        cl_int code = strike(FAKE_CREATE, #name, NULL);                                                                \
        code = code ? code : behind.name(UNWRAP arguments, room, made, &count);                                        \
        for (cl_uint i = 0; code == CL_SUCCESS && made && i < count; i++)                                              \
            count_references(made[i], kind, 1);                                                                        \
        if (code == CL_SUCCESS && length)                                                                              \
            *length = count;                                                                                           \
        return code;                                                                                                   \
    }

#define DEFINE_COUNTED(Name, type, kind, is_counted)                                                                   \
    static cl_int fake_clRetain##Name(type handle) {                                                                   \
        cl_int code = strike(FAKE_RETAIN, "clRetain" #Name, NULL);                                                     \
        count_references(handle, kind, code == CL_SUCCESS && (is_counted));                                            \
        return code ? code : pocl.clRetain##Name(handle);                                                              \
    }                                                                                                                  \
    static cl_int fake_clRelease##Name(type handle) {                                                                  \
        count_references(handle, kind, (is_counted) ? -1 : 0);                                                         \
        cl_int code = pocl.clRelease##Name(handle);                                                                    \
        return code ? code : strike(FAKE_RELEASE, "clRelease" #Name, NULL);                                            \
    }

CREATORS(DEFINE_CREATOR)
LISTS(DEFINE_LIST)
COUNTED(DEFINE_COUNTED)

static void *allocate_shared(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
    void *made = strike(FAKE_ALLOCATE, "clSVMAlloc", NULL) ? NULL : pocl.clSVMAlloc(context, flags, bytes, alignment);
    count_references(made, SHARED_MEMORY, made != NULL);
    return made;
}

static void free_shared(cl_context context, void *memory) {
    count_references(memory, SHARED_MEMORY, memory ? -1 : 0);
    pocl.clSVMFree(context, memory);
}

#define INSTALL_COUNTED(Name, ...) INSTALL(clRetain##Name, ) INSTALL(clRelease##Name, )

void install_objects(cl_icd_dispatch *table) {
    behind = *table;
    CREATORS(INSTALL)
    LISTS(INSTALL)
    COUNTED(INSTALL_COUNTED)
    table->clSVMAlloc = allocate_shared;
    table->clSVMFree = free_shared;
}
