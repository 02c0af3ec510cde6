/* The caller's own kernels, on an engine. Every call is thread-safe. */
#ifndef CLEAT_KERNEL_H
#define CLEAT_KERNEL_H

#include <cleat/engine.h>

typedef struct cleat_kernel cleat_kernel;

/* Builds the kernel `name` of an OpenCL C source, which may include <cleat/strings.h>. `options` may be NULL.
 * The program is cached on disk, so further kernels of one source cost little, and so do later runs.
 * For CLEAT_ERROR_BUILD, the message holds the compiler's log and the lines that it names. */
CLEAT_API cleat_status cleat_kernel_build(cleat_engine *engine, const char *source, const char *name,
                                          const char *options, cleat_kernel **kernel);

/* No call may be running on the kernel. Launches still complete. NULL is ignored. */
CLEAT_API void cleat_kernel_close(cleat_kernel *kernel);

/* The work-items of a launch, along 1 to 3 axes. */
typedef struct cleat_range {
    unsigned axes;
    size_t items[3];
    size_t group[3]; /* a work-group's size, which must divide `items`; all 0 to let the driver choose */
} cleat_range;

static inline cleat_range cleat_range_of(size_t items) {
    cleat_range range = {1, {items, 1, 1}, {0, 0, 0}};
    return range;
}

/* Later releases may add values. */
typedef enum cleat_arg_kind { CLEAT_ARG_BUFFER, CLEAT_ARG_NUMBER, CLEAT_ARG_BYTES, CLEAT_ARG_LOCAL } cleat_arg_kind;

/* One argument of a launch. The cleat_arg_ functions make them. */
typedef struct cleat_arg {
    cleat_arg_kind kind;
    cleat_type type; /* of a number */
    size_t bytes;
    union {
        const void *address;
        cl_mem buffer;
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        int64_t i64;
        uint64_t u64;
        float f32;
        double f64;
    } value;
} cleat_arg;

/* cleat_arg_buffer(buffer), cleat_arg_i8(number) and so on: one for each line below. */
#define CLEAT_DEFINE_ARG(name, c_type, kind, type)                                                                     \
    static inline cleat_arg cleat_arg_##name(c_type value) {                                                           \
        cleat_arg arg = {kind, type, sizeof(c_type), {NULL}};                                                          \
        arg.value.name = value;                                                                                        \
        return arg;                                                                                                    \
    }
CLEAT_DEFINE_ARG(buffer, cl_mem, CLEAT_ARG_BUFFER, CLEAT_U8)
CLEAT_DEFINE_ARG(i8, int8_t, CLEAT_ARG_NUMBER, CLEAT_I8)
CLEAT_DEFINE_ARG(u8, uint8_t, CLEAT_ARG_NUMBER, CLEAT_U8)
CLEAT_DEFINE_ARG(i16, int16_t, CLEAT_ARG_NUMBER, CLEAT_I16)
CLEAT_DEFINE_ARG(u16, uint16_t, CLEAT_ARG_NUMBER, CLEAT_U16)
CLEAT_DEFINE_ARG(i32, int32_t, CLEAT_ARG_NUMBER, CLEAT_I32)
CLEAT_DEFINE_ARG(u32, uint32_t, CLEAT_ARG_NUMBER, CLEAT_U32)
CLEAT_DEFINE_ARG(i64, int64_t, CLEAT_ARG_NUMBER, CLEAT_I64)
CLEAT_DEFINE_ARG(u64, uint64_t, CLEAT_ARG_NUMBER, CLEAT_U64)
CLEAT_DEFINE_ARG(f32, float, CLEAT_ARG_NUMBER, CLEAT_F32)
CLEAT_DEFINE_ARG(f64, double, CLEAT_ARG_NUMBER, CLEAT_F64)
#undef CLEAT_DEFINE_ARG

/* A vector or a struct, by value. The launch copies it. */
static inline cleat_arg cleat_arg_bytes(const void *value, size_t bytes) {
    cleat_arg arg = {CLEAT_ARG_BYTES, CLEAT_U8, bytes, {value}};
    return arg;
}

/* Local memory for each work-group. */
static inline cleat_arg cleat_arg_local(size_t bytes) {
    cleat_arg arg = {CLEAT_ARG_LOCAL, CLEAT_U8, bytes, {NULL}};
    return arg;
}

/* Checks the arguments against the kernel's own, and enqueues it after all that is on the engine's queue. Does not
 * wait for it; cleat_buffer_read does. A range with no items runs nothing. */
CLEAT_API cleat_status cleat_launch(cleat_kernel *kernel, cleat_range range, const cleat_arg *args, size_t count);

#endif
