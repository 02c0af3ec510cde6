#include "runtime/argument_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/driver.h"

static const char *as_written(const char *name) {
    size_t length = strlen(CLEAT_RENAMED_PREFIX);
    return strncmp(name, CLEAT_RENAMED_PREFIX, length) == 0 ? name + length : name;
}

static cl_int write_text(FILE *out, cl_kernel kernel, cl_uint index, cl_kernel_arg_info what) {
    size_t bytes = 0;
    cl_int code = CL->clGetKernelArgInfo(kernel, index, what, 0, NULL, &bytes);
    char *text = cleat_allocate_zeroed(bytes + 1, 1);
    if (code == CL_SUCCESS)
        code = text ? CL->clGetKernelArgInfo(kernel, index, what, bytes, text, NULL) : CL_OUT_OF_HOST_MEMORY;
    if (code == CL_SUCCESS)
        (void)fprintf(out, "\t%s", as_written(text));
    free(text);
    return code;
}

static cl_int write_argument(FILE *out, cl_kernel kernel, const char *kernel_name, cl_uint index) {
    cl_uint space = 0, access = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_int code = CL->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    if (code != CL_SUCCESS)
        return code;
    CL->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    CL->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
    (void)fputs(kernel_name, out);
    code = write_text(out, kernel, index, CL_KERNEL_ARG_NAME);
    if (code == CL_SUCCESS)
        code = write_text(out, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    (void)fprintf(out, "\t%u\t%u\t%u\n", space, access, (unsigned)qualifiers);
    return code;
}

static cl_int write_kernel(FILE *out, cl_program program, const char *name) {
    cl_int code;
    cl_kernel kernel = CL->clCreateKernel(program, name, &code);
    if (code != CL_SUCCESS)
        return code;
    cl_uint count = 0;
    code = CL->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    cl_uint space;
    if (CL->clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL) ==
        CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
        count = 0;
    for (cl_uint index = 0; code == CL_SUCCESS && index < count; index++)
        code = write_argument(out, kernel, name, index);
    CL->clReleaseKernel(kernel);
    return code;
}

static cl_int write_program(FILE *out, cl_program program) {
    size_t bytes = 0;
    cl_int code = CL->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &bytes);
    if (code != CL_SUCCESS || bytes == 0)
        return code;
    char *names = cleat_allocate_zeroed(bytes + 1, 1);
    code = names ? CL->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, bytes, names, NULL) : CL_OUT_OF_HOST_MEMORY;
    for (char *rest = names, *name; code == CL_SUCCESS && (name = strsep(&rest, ";"));)
        if (*name)
            code = write_kernel(out, program, name);
    free(names);
    return code;
}

cleat_status cleat_argument_table_of(cl_program program, char **table) {
    size_t bytes;
    *table = NULL;
    FILE *out = open_memstream(table, &bytes);
    cl_int code = out ? write_program(out, program) : CL_OUT_OF_HOST_MEMORY;
    if (out && (fclose(out) != 0 || !*table))
        code = CL_OUT_OF_HOST_MEMORY;
    if (code != CL_SUCCESS) {
        free(*table);
        *table = NULL;
    }
    return cleat_check(code, "list the kernels' arguments");
}
