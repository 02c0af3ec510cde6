/* The compiler of a pose, and the programs that are kept. */
#include <stdlib.h>
#include <string.h>

#include "parts.h"

enum { MAX_KEPT = 256, MAX_STAND_INS = 64 };

static bool is_keeping;
static cl_context only_context;

static struct kept {
    char *source, *options;
    cl_program program;
} kept[MAX_KEPT];

/* The latest programs that were never built, since a kept one answers for them. They are retained, so that no other
 * takes the address of one. */
static struct stand_in { cl_program asked, answering; } stand_ins[MAX_STAND_INS];

void fake_gpu_keep_programs(void) {
    is_keeping = true;
}

unsigned fake_gpu_kept_programs(void) {
    unsigned count = 0;
    while (kept[count].program)
        count++;
    return count;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,
                                 listener notify, void *data, cl_int *error) {
    if (!is_keeping)
        return pocl.clCreateContext(properties, count, ids, notify, data, error);
    if (!only_context)
        only_context = pocl.clCreateContext(properties, count, ids, notify, data, NULL);
    refuse(pocl.clRetainContext(only_context), error);
    return only_context;
}

static cl_program answering(cl_program program) {
    for (size_t i = 0; is_keeping && i < MAX_STAND_INS; i++)
        if (program && stand_ins[i].asked == program)
            return stand_ins[i].answering;
    return program;
}

static void stand_in(cl_program asked, cl_program built) {
    static size_t next;
    struct stand_in *place = &stand_ins[next++ % MAX_STAND_INS];
    if (place->asked)
        pocl.clReleaseProgram(place->asked);
    pocl.clRetainProgram(asked);
    *place = (struct stand_in){asked, built};
}

/* Empty for a program that was made from a binary. */
static char *source_of(cl_program program) {
    size_t bytes = 0;
    pocl.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &bytes);
    char *source = calloc(bytes + 1, 1);
    pocl.clGetProgramInfo(program, CL_PROGRAM_SOURCE, bytes, source, NULL);
    return source;
}

static cl_int build_or_recall(cl_program program, const char *source, const char *options) {
    struct kept *each = kept;
    while (each < kept + MAX_KEPT - 1 && each->program &&
           (strcmp(each->source, source) != 0 || strcmp(each->options, options) != 0))
        each++;
    if (each->program) {
        stand_in(program, each->program);
        return CL_SUCCESS;
    }
    cl_int code = pocl.clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (code == CL_SUCCESS && each < kept + MAX_KEPT - 1 && pocl.clRetainProgram(program) == CL_SUCCESS)
        *each = (struct kept){strdup(source), strdup(options), program};
    return code;
}

/* Its own compilation, in which the type has no meaning, and which is much quicker than a build. */
static bool uses_doubles(cl_program program, const char *source, const char *options) {
    cl_context context;
    pocl.clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof(cl_context), &context, NULL);
    const char *texts[] = {"#undef cl_khr_fp64\n#define double the_device_has_no_doubles\n", source};
    cl_program trial = pocl.clCreateProgramWithSource(context, 2, texts, NULL, NULL);
    cl_int code = pocl.clCompileProgram(trial, 0, NULL, options, 0, NULL, NULL, NULL, NULL);
    pocl.clReleaseProgram(trial);
    return code != CL_SUCCESS;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                    build_listener notify, void *data) {
    options = options ? options : "";
    if ((fake_gpu_pose.version && (strstr(options, "-cl-std=CL2") || strstr(options, "-cl-std=CL3"))) ||
        (vet_version_1_2() && (strstr(options, "-cl-std=CL1.2") || strstr(options, "-cl-kernel-arg-info"))))
        return CL_INVALID_BUILD_OPTIONS;
    char *source = source_of(program);
    cl_int code;
    if (fake_gpu_pose.lacks_doubles && strstr(source, "double") && uses_doubles(program, source, options))
        code = CL_BUILD_PROGRAM_FAILURE;
    else if (is_keeping && *source)
        code = build_or_recall(program, source, options);
    else
        code = pocl.clBuildProgram(program, count, ids, options, notify, data);
    free(source);
    return code;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
    return pocl.clCreateKernel(answering(program), name, error);
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *to, cl_uint *count) {
    return pocl.clCreateKernelsInProgram(answering(program), room, to, count);
}

static cl_int program_info(cl_program program, cl_program_info what, size_t room, void *to, size_t *needed) {
    return pocl.clGetProgramInfo(answering(program), what, room, to, needed);
}

static cl_int build_info(cl_program program, cl_device_id id, cl_program_build_info what, size_t room, void *to,
                         size_t *needed) {
    return pocl.clGetProgramBuildInfo(answering(program), id, what, room, to, needed);
}

void install_programs(cl_icd_dispatch *table) {
    table->clCreateContext = create_context;
    table->clBuildProgram = build;
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clGetProgramInfo = program_info;
    table->clGetProgramBuildInfo = build_info;
}
