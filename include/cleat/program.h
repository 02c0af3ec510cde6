/* Building OpenCL programs in the caller's own context, for bindings and for programs that call OpenCL themselves.
 * Needs Khronos' headers. Every call is thread-safe, and the caller releases the texts that it returns with free. */
#ifndef CLEAT_PROGRAM_H
#define CLEAT_PROGRAM_H

#include <cleat/opencl.h>

/* Builds `source` for these devices, or for all of the context's if `device_count` is 0. `options` may be NULL.
 * The source may include <cleat/strings.h>. The result is cached on disk, unless it depends on other files.
 * The caller releases `*program`. For CLEAT_ERROR_BUILD, the message holds the log and the lines that it names.
 *
 * A program from the cache need not answer clGetKernelArgInfo. So `arguments`, unless NULL, receives a line for each
 * argument of each kernel, in order, of six fields with tabs between them: the kernel's name, the argument's name, its
 * type's name, and in decimal its CL_KERNEL_ARG_ADDRESS_QUALIFIER, _ACCESS_QUALIFIER and _TYPE_QUALIFIER.
 * A kernel that the driver does not describe has no lines. */
CLEAT_API cleat_status cleat_program_build(cl_context context, cl_uint device_count, const cl_device_id *devices,
                                           const char *source, const char *options, cl_program *program,
                                           char **arguments);

/* The text of a header that Cleat provides, such as "cleat/strings.h", to hand to clCompileProgram under that name;
 * NULL for any other name. It lives as long as the process, and is not to be freed. */
CLEAT_API const char *cleat_program_header(const char *name);

/* A compiler's `log` for `source`, with each line that it names quoted below the message. */
CLEAT_API cleat_status cleat_program_explain(const char *source, const char *log, char **explained);

#endif
