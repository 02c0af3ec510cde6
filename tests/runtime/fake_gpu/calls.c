/* Failures of the calls that neither make nor enqueue anything. */
#include "parts.h"

static cl_icd_dispatch behind;

typedef void(CL_CALLBACK *event_listener)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *memory_listener)(cl_mem, void *);
typedef void(CL_CALLBACK *context_listener)(cl_context, void *);

#define QUERY(X, name, parameters, arguments)                                                                          \
    X(name, FAKE_QUERY, (UNWRAP parameters, cl_uint what, size_t room, void *to, size_t *needed),                      \
      (UNWRAP arguments, what, room, to, needed))

/* clang-format off */
#define CALLS(X)                                                                                                       \
    QUERY(X, clGetPlatformInfo, (cl_platform_id platform), (platform))                                                 \
    QUERY(X, clGetDeviceInfo, (cl_device_id id), (id))                                                                 \
    QUERY(X, clGetContextInfo, (cl_context context), (context))                                                        \
    QUERY(X, clGetCommandQueueInfo, (cl_command_queue queue), (queue))                                                 \
    QUERY(X, clGetMemObjectInfo, (cl_mem buffer), (buffer))                                                            \
    QUERY(X, clGetProgramInfo, (cl_program program), (program))                                                        \
    QUERY(X, clGetProgramBuildInfo, (cl_program program, cl_device_id id), (program, id))                              \
    QUERY(X, clGetKernelInfo, (cl_kernel kernel), (kernel))                                                            \
    QUERY(X, clGetKernelArgInfo, (cl_kernel kernel, cl_uint index), (kernel, index))                                   \
    QUERY(X, clGetKernelWorkGroupInfo, (cl_kernel kernel, cl_device_id id), (kernel, id))                              \
    QUERY(X, clGetEventInfo, (cl_event event), (event))                                                                \
    QUERY(X, clGetEventProfilingInfo, (cl_event event), (event))                                                       \
    QUERY(X, clGetImageInfo, (cl_mem image), (image))                                                                  \
    QUERY(X, clGetPipeInfo, (cl_mem pipe), (pipe))                                                                     \
    QUERY(X, clGetSamplerInfo, (cl_sampler sampler), (sampler))                                                        \
    X(clGetSupportedImageFormats, FAKE_QUERY,                                                                          \
      (cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room, cl_image_format *to,             \
       cl_uint *count), (context, flags, type, room, to, count))                                                       \
    X(clGetKernelSubGroupInfo, FAKE_QUERY,                                                                             \
      (cl_kernel kernel, cl_device_id id, cl_uint what, size_t bytes, const void *input, size_t room, void *to,        \
       size_t *needed), (kernel, id, what, bytes, input, room, to, needed))                                            \
    X(clGetHostTimer, FAKE_QUERY, (cl_device_id id, cl_ulong *host), (id, host))                                       \
    X(clGetDeviceAndHostTimer, FAKE_QUERY, (cl_device_id id, cl_ulong *own, cl_ulong *host), (id, own, host))          \
    X(clBuildProgram, FAKE_BUILD,                                                                                      \
      (cl_program program, cl_uint count, const cl_device_id *ids, const char *options, build_listener notify,         \
       void *data), (program, count, ids, options, notify, data))                                                      \
    X(clCompileProgram, FAKE_BUILD,                                                                                    \
      (cl_program program, cl_uint count, const cl_device_id *ids, const char *options, cl_uint header_count,          \
       const cl_program *headers, const char **names, build_listener notify, void *data),                              \
      (program, count, ids, options, header_count, headers, names, notify, data))                                      \
    X(clSetKernelArg, FAKE_ARGUMENT, (cl_kernel kernel, cl_uint index, size_t bytes, const void *value),               \
      (kernel, index, bytes, value))                                                                                   \
    X(clSetKernelArgSVMPointer, FAKE_ARGUMENT, (cl_kernel kernel, cl_uint index, const void *value),                   \
      (kernel, index, value))                                                                                          \
    X(clSetKernelExecInfo, FAKE_ARGUMENT, (cl_kernel kernel, cl_uint what, size_t bytes, const void *value),           \
      (kernel, what, bytes, value))                                                                                    \
    X(clSetProgramSpecializationConstant, FAKE_ARGUMENT,                                                               \
      (cl_program program, cl_uint id, size_t bytes, const void *value), (program, id, bytes, value))                  \
    X(clSetDefaultDeviceCommandQueue, FAKE_ARGUMENT, (cl_context context, cl_device_id id, cl_command_queue queue),    \
      (context, id, queue))                                                                                            \
    X(clSetUserEventStatus, FAKE_SIGNAL, (cl_event event, cl_int status), (event, status))                             \
    X(clSetMemObjectDestructorCallback, FAKE_SIGNAL, (cl_mem memory, memory_listener notify, void *data),              \
      (memory, notify, data))                                                                                          \
    X(clSetContextDestructorCallback, FAKE_SIGNAL, (cl_context context, context_listener notify, void *data),          \
      (context, notify, data))                                                                                         \
    X(clSetProgramReleaseCallback, FAKE_SIGNAL, (cl_program program, build_listener notify, void *data),               \
      (program, notify, data))                                                                                         \
    X(clSetEventCallback, FAKE_WAIT, (cl_event event, cl_int status, event_listener notify, void *data),               \
      (event, status, notify, data))                                                                                   \
    X(clFlush, FAKE_WAIT, (cl_command_queue queue), (queue))

#define WAITS(X)                                                                                                       \
    X(clFinish, FAKE_WAIT, (cl_command_queue queue), (queue))                                                          \
    X(clWaitForEvents, FAKE_WAIT, (cl_uint count, const cl_event *events), (count, events))
/* clang-format on */

#define DEFINE_CALL(name, call, parameters, arguments)                                                                 \
    static cl_int fake_##name parameters {                                                                             \
        cl_int code = strike(call, #name, NULL);                                                                       \
        return code ? code : behind.name arguments;                                                                    \
    }

/* A wait that is refused leaves its commands running. A lost device runs nothing, so there PoCL must end them. */
#define DEFINE_WAIT(name, call, parameters, arguments)                                                                 \
    static cl_int fake_##name parameters {                                                                             \
        cl_int code = strike(call, #name, NULL);                                                                       \
        cl_int outcome = code && !is_lost() ? code : behind.name arguments;                                            \
        return code ? code : outcome;                                                                                  \
    }

CALLS(DEFINE_CALL)
WAITS(DEFINE_WAIT)

void install_calls(cl_icd_dispatch *table) {
    behind = *table;
    CALLS(INSTALL)
    WAITS(INSTALL)
}
