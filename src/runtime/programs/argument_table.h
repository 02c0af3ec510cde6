/* What a program's kernels take, as the text that cleat/program.h describes. */
#ifndef CLEAT_RUNTIME_PROGRAMS_ARGUMENT_TABLE_H
#define CLEAT_RUNTIME_PROGRAMS_ARGUMENT_TABLE_H

#include <cleat/opencl.h>

/* Only a build from source with this option has the facts. */
#define CLEAT_ARGUMENT_OPTION "-cl-kernel-arg-info"

/* PoCL puts this in front of any name that is also a built-in function's, such as `length` or `dot`. */
#define CLEAT_RENAMED_PREFIX "_cl_"

/* The caller frees `*table`. */
cleat_status cleat_argument_table_of(cl_program program, char **table);

/* The source of `program`, changed so that every kernel has a parameter; it has the same table. The caller frees it.
 * NULL on failure. */
char *cleat_source_with_parameters(cl_program program, const char *source);

#endif
