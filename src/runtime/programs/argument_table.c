#include "runtime/programs/argument_table.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "runtime/driver.h"

/* The parameter that cleat_source_with_parameters adds, which no table lists. */
#define FILLER "cleat_filler"

typedef cl_int kernel_writer(cleat_text *out, cl_kernel kernel, const char *name, cl_uint argument_count);

static const char *as_written(const char *name) {
    size_t length = strlen(CLEAT_RENAMED_PREFIX);
    return strncmp(name, CLEAT_RENAMED_PREFIX, length) == 0 ? name + length : name;
}

static cl_int write_text(cleat_text *out, cl_kernel kernel, cl_uint index, cl_kernel_arg_info what) {
    size_t bytes = 0;
    cl_int code = CL->clGetKernelArgInfo(kernel, index, what, 0, NULL, &bytes);
    char *text = cleat_allocate_zeroed(bytes + 1, 1);
    if (code == CL_SUCCESS)
        code = text ? CL->clGetKernelArgInfo(kernel, index, what, bytes, text, NULL) : CL_OUT_OF_HOST_MEMORY;
    if (code == CL_SUCCESS)
        cleat_text_add(out, "\t%s", as_written(text));
    free(text);
    return code;
}

static bool is_filler(cl_kernel kernel) {
    char name[sizeof FILLER] = "";
    return CL->clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof name, name, NULL) == CL_SUCCESS &&
           memcmp(name, FILLER, sizeof name) == 0;
}

static cl_int write_argument(cleat_text *out, cl_kernel kernel, const char *kernel_name, cl_uint index) {
    cl_uint space = 0, access = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_int code = CL->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    if (code == CL_SUCCESS)
        code =
            CL->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
    if (code != CL_SUCCESS)
        return code;
    cleat_text_add(out, "%s", kernel_name);
    code = write_text(out, kernel, index, CL_KERNEL_ARG_NAME);
    if (code == CL_SUCCESS)
        code = write_text(out, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    cleat_text_add(out, "\t%u\t%u\t%u\n", space, access, (unsigned)qualifiers);
    return code;
}

static cl_int write_arguments(cleat_text *out, cl_kernel kernel, const char *name, cl_uint count) {
    cl_uint space;
    if (!count || is_filler(kernel) ||
        CL->clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL) ==
            CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
        return CL_SUCCESS;
    cl_int code = CL_SUCCESS;
    for (cl_uint index = 0; code == CL_SUCCESS && index < count; index++)
        code = write_argument(out, kernel, name, index);
    return code;
}

/* The macro's one argument is `void`, or empty. */
static cl_int write_filler(cleat_text *out, cl_kernel kernel, const char *name, cl_uint count) {
    (void)kernel;
    if (!count)
        cleat_text_add(out, "#define %s(none) %s(int " FILLER ")\n", name, name);
    return CL_SUCCESS;
}

static cl_int write_kernel(cleat_text *out, cl_program program, const char *name, kernel_writer *writer) {
    cl_int code;
    cl_kernel kernel = CL->clCreateKernel(program, name, &code);
    if (code != CL_SUCCESS)
        return code;
    cl_uint count = 0;
    code = CL->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    if (code == CL_SUCCESS)
        code = writer(out, kernel, name, count);
    CL->clReleaseKernel(kernel);
    return code;
}

static cl_int write_program(cleat_text *out, cl_program program, kernel_writer *writer) {
    size_t bytes = 0;
    cl_int code = CL->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &bytes);
    if (code != CL_SUCCESS || bytes == 0)
        return code;
    char *names = cleat_allocate_zeroed(bytes + 1, 1);
    code = names ? CL->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, bytes, names, NULL) : CL_OUT_OF_HOST_MEMORY;
    for (char *rest = names, *name; code == CL_SUCCESS && (name = strsep(&rest, ";"));)
        if (*name)
            code = write_kernel(out, program, name, writer);
    free(names);
    return code;
}

/* What `writer` says of each kernel, and then `tail`. The text is NULL after a failure. */
static cl_int describe(cl_program program, kernel_writer *writer, const char *tail, char **text) {
    cleat_text out = {0};
    cl_int code = write_program(&out, program, writer);
    cleat_text_add(&out, "%s", tail);
    if (!(*text = cleat_text_finish(&out)))
        code = CL_OUT_OF_HOST_MEMORY;
    if (code != CL_SUCCESS) {
        free(*text);
        *text = NULL;
    }
    return code;
}

cleat_status cleat_argument_table_of(cl_program program, char **table) {
    return cleat_check(describe(program, write_arguments, "", table), "list the kernels' arguments");
}

char *cleat_source_with_parameters(cl_program program, const char *source) {
    char *padded;
    (void)describe(program, write_filler, source, &padded);
    return padded;
}
