/* Building programs, through the cache on disk. */
#ifndef CLEAT_RUNTIME_PROGRAM_H
#define CLEAT_RUNTIME_PROGRAM_H

#include <cleat/program.h>

/* cleat_program_build for one device, without the arguments. A cache that is damaged or cannot be written costs only
 * time. */
cleat_status cleat_program_build_cached(cl_context context, cl_device_id device, const char *source,
                                        const char *options, cl_program *program);

#endif
