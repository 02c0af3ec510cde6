/* What a kernel declares, and whether an argument fits it. */
#ifndef CLEAT_RUNTIME_PROGRAMS_PARAMETER_H
#define CLEAT_RUNTIME_PROGRAMS_PARAMETER_H

#include <stdbool.h>

#include <cleat/kernel.h>
#include <cleat/opencl.h>

typedef struct cleat_parameter {
    const char *name, *type; /* NULL if the driver does not say, and then any argument fits */
    cl_kernel_arg_address_qualifier space;
    bool is_image;
    bool is_integer, is_float; /* a single number */
    size_t bytes;              /* of a value of one of OpenCL's own types; else 0 */
} cleat_parameter;

/* Fills in up to `count` zeroed parameters from the kernel's lines of an argument table, which is cut into the strings
 * that they point to. */
void cleat_parameters_parse(char *table, const char *kernel, cleat_parameter *parameters, size_t count);

/* A message says only what is wrong, and not with which argument. */
cleat_status cleat_parameter_check(const cleat_parameter *parameter, const cleat_arg *arg, cl_context context);

#endif
