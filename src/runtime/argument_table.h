/* What a program's kernels take, as the text that cleat/program.h describes. */
#ifndef CLEAT_RUNTIME_ARGUMENT_TABLE_H
#define CLEAT_RUNTIME_ARGUMENT_TABLE_H

#include <cleat/opencl.h>

/* Only a build from source with this option has the facts. */
#define CLEAT_ARGUMENT_OPTION "-cl-kernel-arg-info"

/* The caller frees `*table`. */
cleat_status cleat_argument_table_of(cl_program program, char **table);

#endif
