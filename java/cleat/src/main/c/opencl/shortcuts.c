/* The native methods of Shortcuts: calls whose small arrays lie on C's stack. */
#include "opencl/table.h"

const cl_icd_dispatch *glue_cl;

__attribute__((constructor)) static void find_table(void) {
    glue_cl = cleat_opencl();
}

typedef union scalar {
    uint32_t u32;
    uint64_t u64;
} scalar;

OPENCL_NATIVE(jint, Shortcuts_setKernelArg, jlong kernel, jint index, jint bytes, jlong bits) {
    scalar value = {.u64 = (uint64_t)bits};
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    value.u64 <<= 8 * (8 - bytes) % 64;
#endif
    return glue_cl->clSetKernelArg(glue_pointer(kernel), (cl_uint)index, (size_t)bytes, &value);
}

OPENCL_NATIVE(jint, Shortcuts_enqueue1D, jlong queue, jlong kernel, jlong global, jlong local) {
    size_t items = (size_t)global, group = glue_size(local);
    return glue_cl->clEnqueueNDRangeKernel(glue_pointer(queue), glue_pointer(kernel), 1, NULL, &items,
                                           group ? &group : NULL, 0, NULL, NULL);
}

OPENCL_NATIVE(jint, Shortcuts_enqueue, jlong queue, jlong kernel, jint dimensions, jlong x, jlong y, jlong z,
              jlong local_x, jlong local_y, jlong local_z) {
    size_t items[] = {(size_t)x, (size_t)y, (size_t)z};
    size_t group[] = {glue_size(local_x), glue_size(local_y), glue_size(local_z)};
    return glue_cl->clEnqueueNDRangeKernel(glue_pointer(queue), glue_pointer(kernel), (cl_uint)dimensions, NULL, items,
                                           local_x ? group : NULL, 0, NULL, NULL);
}

/* In the order of the constants in Shortcuts.java. */
enum {
    PLATFORM,
    DEVICE,
    CONTEXT,
    QUEUE,
    MEMORY,
    IMAGE,
    PIPE,
    SAMPLER,
    PROGRAM,
    BUILD,
    KERNEL,
    ARGUMENT,
    WORK_GROUP,
    EVENT,
    PROFILING
};

static inline cl_int query(jint kind, void *object, jlong detail, cl_uint param, size_t capacity, void *value,
                           size_t *bytes) {
#define ASK(code, function, ...)                                                                                       \
    case code:                                                                                                         \
        return glue_cl->function(__VA_ARGS__, param, capacity, value, bytes)
    switch (kind) {
        ASK(PLATFORM, clGetPlatformInfo, object);
        ASK(DEVICE, clGetDeviceInfo, object);
        ASK(CONTEXT, clGetContextInfo, object);
        ASK(QUEUE, clGetCommandQueueInfo, object);
        ASK(MEMORY, clGetMemObjectInfo, object);
        ASK(IMAGE, clGetImageInfo, object);
        ASK(PIPE, clGetPipeInfo, object);
        ASK(SAMPLER, clGetSamplerInfo, object);
        ASK(PROGRAM, clGetProgramInfo, object);
        ASK(BUILD, clGetProgramBuildInfo, object, glue_pointer(detail));
        ASK(KERNEL, clGetKernelInfo, object);
        ASK(ARGUMENT, clGetKernelArgInfo, object, (cl_uint)detail);
        ASK(WORK_GROUP, clGetKernelWorkGroupInfo, object, glue_pointer(detail));
        ASK(EVENT, clGetEventInfo, object);
        ASK(PROFILING, clGetEventProfilingInfo, object);
    default:
        return CL_INVALID_VALUE;
    }
#undef ASK
}

OPENCL_NATIVE(jlong, Shortcuts_info, jint kind, jlong object, jlong detail, jint param, jlong capacity, jlong value) {
    size_t bytes = 0;
    cl_int code =
        query(kind, glue_pointer(object), detail, (cl_uint)param, (size_t)capacity, glue_pointer(value), &bytes);
    return code == CL_SUCCESS ? (jlong)bytes : code;
}

OPENCL_NATIVE(jlong, Shortcuts_number, jint kind, jlong object, jlong detail, jint param, jint bytes) {
    scalar value = {.u64 = 0};
    if (query(kind, glue_pointer(object), detail, (cl_uint)param, (size_t)bytes, &value, NULL) != CL_SUCCESS)
        return INT64_MIN;
    return bytes == 4 ? (jlong)value.u32 : (jlong)value.u64;
}

OPENCL_NATIVE(jbyteArray, Shortcuts_errorName, jint code) {
    const char *name = cleat_opencl_error_name(code);
    return glue_text(env, name ? name : "");
}

/* A C caller cleans up its own arguments, so a function ignores those that it does not declare. */
OPENCL_NATIVE(jlong, Shortcuts_call, jlong function, jlong arguments) {
    typedef intptr_t word;
    typedef word(CL_API_CALL * any)(word, word, word, word, word, word, word, word, word, word, word, word, word, word,
                                    word, word);
    const jlong *given = glue_pointer(arguments);
    word a[16];
    for (int i = 0; i < 16; i++)
        a[i] = (word)given[i];
    return (jlong)(uintptr_t)((any)(uintptr_t)function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9],
                                                        a[10], a[11], a[12], a[13], a[14], a[15]);
}
