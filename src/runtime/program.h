/* Building programs, through the cache on disk. */
#ifndef CLEAT_RUNTIME_PROGRAM_H
#define CLEAT_RUNTIME_PROGRAM_H

#include <cleat/opencl.h>

/* The caller releases `*program`. A cache that is damaged or cannot be written costs only time. Thread-safe. */
cleat_status cleat_program_build_cached(cl_context context, cl_device_id device, const char *source,
                                        const char *options, cl_program *program);

/* Facts that only a build from source gives, such as the kernels' arguments. The cache keeps them with the binary. */
typedef struct cleat_program_notes {
    /* Called after a build from source. Sets `data`, from cleat_allocate, and `bytes`. */
    cleat_status (*describe)(cl_program program, struct cleat_program_notes *notes);
    const char *format; /* names the layout of `data`, and is part of the cache's key */
    void *data;         /* after a success the caller frees it */
    size_t bytes;
} cleat_program_notes;

/* As cleat_program_build_cached, and fills in `notes` unless it is NULL. */
cleat_status cleat_program_build_noted(cl_context context, cl_device_id device, const char *source, const char *options,
                                       cleat_program_notes *notes, cl_program *program);

#endif
