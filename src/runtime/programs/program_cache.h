/* Programs to and from the cache, which has an entry for each device. Nothing here fails: trouble is a miss. */
#ifndef CLEAT_RUNTIME_PROGRAMS_PROGRAM_CACHE_H
#define CLEAT_RUNTIME_PROGRAMS_PROGRAM_CACHE_H

#include <cleat/opencl.h>

/* All that decides the outcome of a build. */
typedef struct cleat_program_recipe {
    cl_context context;
    cl_uint device_count;
    const cl_device_id *devices;
    const char *source, *options;
    char **arguments; /* the place for the argument table; NULL if it is not wanted */
} cleat_program_recipe;

/* A built program, with its argument table; NULL on a miss, which includes a binary that the driver refuses. */
cl_program cleat_program_load(int folder, const cleat_program_recipe *wanted);

void cleat_program_store(int folder, const cleat_program_recipe *wanted, cl_program program);

#endif
