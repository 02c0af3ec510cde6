/* What every other header needs: the version, linkage, element types and OpenCL's handles. */
#ifndef CLEAT_TYPES_H
#define CLEAT_TYPES_H

#include <stddef.h>
#include <stdint.h>

#define CLEAT_VERSION "0.1.0"

#if defined(CLEAT_BUILDING_DLL)
#define CLEAT_EXPORT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CLEAT_EXPORT __attribute__((visibility("default")))
#else
#define CLEAT_EXPORT
#endif

#ifdef __cplusplus
#define CLEAT_API extern "C" CLEAT_EXPORT
#else
#define CLEAT_API extern CLEAT_EXPORT
#endif

/* The version of the library that is running, where CLEAT_VERSION is that of the headers. */
CLEAT_API const char *cleat_version(void);

typedef enum cleat_type {
    CLEAT_I8,
    CLEAT_U8,
    CLEAT_I16,
    CLEAT_U16,
    CLEAT_I32,
    CLEAT_U32,
    CLEAT_I64,
    CLEAT_U64,
    CLEAT_F32,
    CLEAT_F64
} cleat_type;

/* Bytes in one element; 0 for a value that is no cleat_type. */
CLEAT_API size_t cleat_type_size(cleat_type type);

/* "i8" to "f64"; NULL for a value that is no cleat_type. */
CLEAT_API const char *cleat_type_name(cleat_type type);

/* The same declarations as in <CL/cl.h>, which may be included before, after or not at all. */
typedef uint32_t cl_uint;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_event *cl_event;
typedef struct _cl_mem *cl_mem;

#endif
