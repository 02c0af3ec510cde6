/* Building programs, through the cache on disk. A cache that is damaged or cannot be written costs only time. */
#include <cleat/program.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "runtime/driver.h"
#include "runtime/programs/argument_table.h"
#include "runtime/programs/cache.h"
#include "runtime/programs/program_cache.h"
#include "runtime/programs/source.h"

enum { NAME_BYTES = 256 };

static cl_device_id failed_device(const cleat_program_recipe *wanted, cl_program program) {
    for (cl_uint i = 0; i < wanted->device_count; i++) {
        cl_build_status outcome = CL_BUILD_NONE;
        CL->clGetProgramBuildInfo(program, wanted->devices[i], CL_PROGRAM_BUILD_STATUS, sizeof outcome, &outcome, NULL);
        if (outcome == CL_BUILD_ERROR)
            return wanted->devices[i];
    }
    return wanted->devices[0];
}

/* A failed link may leave no program to ask for a log. */
static const char UNLINKED[] = "error: the link failed, and the driver does not say why; is every function defined?";

/* `verdict` is a last line for the log, or empty. */
static cleat_status check_build(const cleat_program_recipe *wanted, cl_program program, cl_int code,
                                const char *verdict) {
    bool is_users_fault = code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BUILD_OPTIONS ||
                          code == CL_COMPILE_PROGRAM_FAILURE || code == CL_LINK_PROGRAM_FAILURE;
    if (!is_users_fault)
        return cleat_check(code, "build a program");
    cl_device_id device = failed_device(wanted, program);
    char name[NAME_BYTES] = "";
    CL->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    size_t bytes = 0;
    CL->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = cleat_allocate_zeroed(bytes + 1, 1), *explained = NULL;
    if (log) {
        CL->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
        (void)cleat_program_explain(wanted->source, log, &explained);
    }
    cleat_set_error(code, "a program did not compile for %s with the options \"%s\" (%s):\n%s%s%s", name,
                    wanted->options, cleat_opencl_error_name(code), explained ? explained : "",
                    explained && *explained && *verdict ? "\n" : "", verdict);
    free(explained);
    free(log);
    return CLEAT_ERROR_BUILD;
}

static cleat_status create(const cleat_program_recipe *wanted, const char *source, cl_program *program) {
    cl_int code;
    *program = CL->clCreateProgramWithSource(wanted->context, 1, &source, NULL, &code);
    return cleat_check(code, "create a program");
}

static void release(cl_program *program) {
    if (*program)
        CL->clReleaseProgram(*program);
    *program = NULL;
}

/* Only a separate compile step can hand the header to a file of the user's that includes it. */
static cleat_status compile_and_link(const cleat_program_recipe *wanted, cl_program *program) {
    const char *name = CLEAT_STRINGS_HEADER;
    cl_program header = NULL, unit = NULL;
    cleat_status status = create(wanted, cleat_program_header(name), &header);
    if (status == CLEAT_OK)
        status = create(wanted, wanted->source, &unit);
    if (status == CLEAT_OK)
        status = check_build(wanted, unit,
                             CL->clCompileProgram(unit, wanted->device_count, wanted->devices, wanted->options, 1,
                                                  &header, &name, NULL, NULL),
                             "");
    if (status == CLEAT_OK) {
        cl_int code;
        *program = CL->clLinkProgram(wanted->context, wanted->device_count, wanted->devices, NULL, 1, &unit, NULL, NULL,
                                     &code);
        status = check_build(wanted, *program ? *program : unit, code, *program ? "" : UNLINKED);
    }
    release(&unit);
    release(&header);
    return status;
}

static cleat_status compile_source(const cleat_program_recipe *wanted, cl_program *program) {
    cleat_status status = create(wanted, wanted->source, program);
    if (status == CLEAT_OK)
        status = check_build(
            wanted, *program,
            CL->clBuildProgram(*program, wanted->device_count, wanted->devices, wanted->options, NULL, NULL), "");
    if (status == CLEAT_ERROR_BUILD && strstr(cleat_last_error(), CLEAT_STRINGS_HEADER)) {
        release(program);
        status = compile_and_link(wanted, program);
    }
    if (status != CLEAT_OK)
        release(program);
    return status;
}

/* With CLEAT_ARGUMENT_OPTION, NVIDIA's compiler describes a kernel without parameters in words that its own assembler
 * refuses. So the program is built without the option, and its table comes from a twin in which every kernel has one.
 */
static cleat_status compile_with_twin(const cleat_program_recipe *wanted, cl_program *program) {
    cleat_program_recipe plain = *wanted, padded = *wanted;
    plain.options += strlen(CLEAT_ARGUMENT_OPTION);
    cleat_status status = compile_source(&plain, program);
    if (status != CLEAT_OK)
        return status;
    char *source = cleat_source_with_parameters(*program, wanted->source);
    cl_program twin = NULL;
    padded.source = source;
    bool has_twin = source && compile_source(&padded, &twin) == CLEAT_OK;
    status = cleat_argument_table_of(has_twin ? twin : *program, wanted->arguments);
    release(&twin);
    free(source);
    return status;
}

static cleat_status compile(const cleat_program_recipe *wanted, cl_program *program) {
    cleat_status status = compile_source(wanted, program);
    if (status == CLEAT_OK && wanted->arguments)
        status = cleat_argument_table_of(*program, wanted->arguments);
    else if (status == CLEAT_ERROR_BUILD && wanted->arguments &&
             (strstr(cleat_last_error(), "ptxas fatal") || strstr(cleat_last_error(), UNLINKED)))
        status = compile_with_twin(wanted, program);
    if (status != CLEAT_OK)
        release(program);
    return status;
}

static cleat_status build(const cleat_program_recipe *wanted, cl_program *program) {
    uint64_t start_ns = cleat_now_ns();
    /* The key does not cover other files. */
    int folder = cleat_source_reads_files(wanted->source, wanted->options) ? -1 : cleat_cache_open();
    *program = folder >= 0 ? cleat_program_load(folder, wanted) : NULL;
    bool was_cached = *program;
    cleat_status status = was_cached ? CLEAT_OK : compile(wanted, program);
    if (folder >= 0) {
        if (status == CLEAT_OK && !was_cached)
            cleat_program_store(folder, wanted, *program);
        close(folder);
    }
    if (status == CLEAT_OK)
        cleat_log("%s a program in %.1f ms, with the options \"%s\"", was_cached ? "loaded" : "compiled",
                  (double)(cleat_now_ns() - start_ns) / 1e6, wanted->options);
    return status;
}

/* The caller frees `*devices`, after a failure too. */
static cleat_status list_devices(cl_context context, cl_uint *count, cl_device_id **devices) {
    size_t bytes = 0;
    cl_int code = CL->clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &bytes);
    if (code == CL_SUCCESS)
        code = (*devices = cleat_allocate(bytes))
                   ? CL->clGetContextInfo(context, CL_CONTEXT_DEVICES, bytes, *devices, NULL)
                   : CL_OUT_OF_HOST_MEMORY;
    *count = (cl_uint)(bytes / sizeof(cl_device_id));
    return cleat_check(code, "list the context's devices");
}

static char *complete_options(const char *options, bool wants_arguments) {
    options = options ? options : "";
    char *whole;
    int length = asprintf(&whole, "%s%s%s", wants_arguments ? CLEAT_ARGUMENT_OPTION : "",
                          wants_arguments && *options ? " " : "", options);
    return length < 0 ? NULL : whole;
}

cleat_status cleat_program_build(cl_context context, cl_uint device_count, const cl_device_id *devices,
                                 const char *source, const char *options, cl_program *program, char **arguments) {
    if (arguments)
        *arguments = NULL;
    if (!program)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "program is NULL, so there is nowhere to put the result");
    *program = NULL;
    if (!context || !source || (device_count && !devices))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%s is NULL", !context ? "context" : !source ? "source" : "devices");

    cl_device_id *all = NULL;
    cleat_status status = device_count ? CLEAT_OK : list_devices(context, &device_count, &all);
    /* Some drivers refuse an empty source as a bad call. */
    char *expanded = cleat_source_expand(*source ? source : "\n");
    char *all_options = complete_options(options, arguments);
    if (status == CLEAT_OK && (!expanded || !all_options))
        status = cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for a program's source");
    if (status == CLEAT_OK)
        status =
            build(&(cleat_program_recipe){context, device_count, all ? all : devices, expanded, all_options, arguments},
                  program);
    free(all_options);
    free(expanded);
    free(all);
    return status;
}
