/* Building programs, through the cache on disk. */
#ifndef CLEAT_RUNTIME_PROGRAM_H
#define CLEAT_RUNTIME_PROGRAM_H

#include <cleat/opencl.h>

/* The caller releases `*program`. A cache that is damaged or cannot be written costs only time. Thread-safe. */
cleat_status cleat_program_build_cached(cl_context context, cl_device_id device, const char *source,
                                        const char *options, cl_program *program);

#endif
