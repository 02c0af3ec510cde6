/* cleat check: builds a file of OpenCL C, and describes its errors or its kernels. */
#include <fcntl.h>
#include <getopt.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cleat/program.h>

#include "commands.h"
#include "encoding.h"
#include "input.h"
#include "messages.h"
#include "options.h"
#include "system.h"

enum { OPTION_OPTIONS = FIRST_LONG_OPTION };

static const command_option OPTIONS[] = {
    {'D', "define", "NAME[=VALUE]", "define a macro"},
    {'I', "include", "FOLDER", "look for included files there too"},
    {OPTION_OPTIONS, "options", "TEXT", "other options for the compiler"},
    {0},
};

static const command_syntax SYNTAX = {
    .usage = "check KERNEL.cl",
    .description = "Builds a file of OpenCL C on a GPU, else on any device, or on the one that --device names.\n"
                   "Prints the compiler's log, and if it compiles, each kernel's arguments and limits.",
    .options = OPTIONS,
    .max_operands = 1,
};

typedef struct build {
    cl_context context;
    cl_device_id device;
    buffer source, options; /* each ends with a NUL */
    cl_program program;
    char *arguments;
} build;

static void append(buffer *to, const char *text) {
    buffer_append(to, text, strlen(text));
}

static void add_option(buffer *options, const char *flag, const char *value) {
    const char *quote = *flag && strchr(value, ' ') ? "\"" : "";
    append(options, options->size ? " " : "");
    append(options, flag);
    append(options, quote);
    append(options, value);
    append(options, quote);
}

/* Not every driver takes a path with blanks, even in quotes. */
static void add_folder(buffer *options, const char *folder) {
    add_option(options, "-I ", strchr(folder, ' ') ? path_without_blanks(folder) : folder);
}

/* Some compilers count their errors on standard error. Returns what unmute needs. */
static int mute(bool is_verbose) {
    int sink = is_verbose || getenv("CLEAT_LOG") ? -1 : open("/dev/null", O_WRONLY);
    if (sink < 0)
        return -1;
    int saved = dup(STDERR_FILENO);
    if (saved >= 0)
        dup2(sink, STDERR_FILENO);
    close(sink);
    return saved;
}

static void unmute(int saved) {
    if (saved >= 0) {
        dup2(saved, STDERR_FILENO);
        close(saved);
    }
}

/* A #line directive in front makes the log name the file. Returns that name. */
static const char *read_source(const char *path, buffer *source) {
    buffer file = {0};
    const char *name = read_whole_file(path, &file);
    if (memchr(file.bytes, '\0', file.size))
        fail("%s holds NUL bytes, so it is not OpenCL C; if it is UTF-16, save it as UTF-8", name);
    append(source, "#line 1 \"");
    for (const char *at = name; *at; at++)
        buffer_append(source, strchr("\"\\\r\n", *at) ? "_" : at, 1);
    append(source, "\"\n");
    size_t mark_bytes = detect_encoding(file.bytes, file.size).mark_bytes;
    buffer_append(source, file.bytes + mark_bytes, file.size - mark_bytes);
    buffer_append(source, "", 1);
    buffer_free(&file);
    return name;
}

static cleat_engine *open_device(shared_options shared, build *job) {
    cleat_engine *engine = open_engine(&shared);
    if (strcmp(cleat_engine_name(engine), "auto") == 0) {
        cleat_engine_close(engine);
        shared.device = "opencl";
        engine = open_engine(&shared);
    }
    cl_command_queue queue;
    require_ok(cleat_engine_queue(engine, &queue));
    cleat_opencl()->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &job->context, NULL);
    cleat_opencl()->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &job->device, NULL);
    return engine;
}

/* Warnings may come first, and NVIDIA's assembler and PoCL's linker have their own words. Returns a place in that line;
 * if none, in the last. */
static const char *first_error(const char *log) {
    static const char *const MARKS[] = {"error:", "error   :", "fatal   :", "Cannot find symbol"};
    for (size_t i = 0; i < sizeof MARKS / sizeof *MARKS; i++)
        if (strstr(log, MARKS[i]))
            return strstr(log, MARKS[i]);
    return log + strlen(log);
}

/* The library's message is a heading, and then the log. */
static _Noreturn void report_failure(const char *path, const char *device) {
    const char *message = cleat_last_error(), *log = strchr(message, '\n');
    if (!log || !log[1])
        fail("%s: %s", path, message);
    puts(++log);
    flush_standard_output();
    const char *first = first_error(log);
    while (first > log && first[-1] != '\n')
        first--;
    fail("%s did not compile for %s: %.*s", path, device, (int)strcspn(first, "\n"), first);
}

/* A program from the cache has no log, so the warnings come from a compile step of their own. */
static void print_warnings(const build *job) {
    const cl_icd_dispatch *cl = cleat_opencl();
    const char *name = "cleat/strings.h", *text = cleat_program_header(name), *source = job->source.bytes;
    cl_program header = cl->clCreateProgramWithSource(job->context, 1, &text, NULL, NULL);
    cl_program unit = cl->clCreateProgramWithSource(job->context, 1, &source, NULL, NULL);
    size_t bytes = 0;
    if (cl->clCompileProgram(unit, 1, &job->device, job->options.bytes, 1, &header, &name, NULL, NULL) == CL_SUCCESS)
        cl->clGetProgramBuildInfo(unit, job->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    buffer log = {0};
    memset(buffer_room(&log, bytes + 1), 0, bytes + 1);
    cl->clGetProgramBuildInfo(unit, job->device, CL_PROGRAM_BUILD_LOG, bytes, log.bytes, NULL);
    char *explained;
    if (cleat_program_explain(source, log.bytes, &explained) == CLEAT_OK && strstr(explained, "warning"))
        printf("%s\n\n", explained);
    free(explained);
    buffer_free(&log);
    cl->clReleaseProgram(unit);
    cl->clReleaseProgram(header);
}

static const char *qualifier_of(unsigned long space, unsigned long access) {
    switch (access != CL_KERNEL_ARG_ACCESS_NONE ? access : space) {
    case CL_KERNEL_ARG_ACCESS_READ_ONLY:
        return "read_only ";
    case CL_KERNEL_ARG_ACCESS_WRITE_ONLY:
        return "write_only ";
    case CL_KERNEL_ARG_ACCESS_READ_WRITE:
        return "read_write ";
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
        return "global ";
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return "local ";
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
        return "constant ";
    default:
        return "";
    }
}

/* `fields` is a line of the argument table, from the argument's name on. */
static void print_argument(const char *fields) {
    const char *type = strchr(fields, '\t') + 1;
    char *numbers = strchr(type, '\t');
    int type_length = (int)(numbers - type);
    unsigned long space = strtoul(numbers, &numbers, 10), access = strtoul(numbers, &numbers, 10);
    bool is_const = strtoul(numbers, NULL, 10) & CL_KERNEL_ARG_TYPE_CONST && space != CL_KERNEL_ARG_ADDRESS_CONSTANT;
    printf("%s%s%.*s %.*s", qualifier_of(space, access), is_const ? "const " : "", type_length, type,
           (int)(type - 1 - fields), fields);
}

static void print_limits(cl_kernel kernel, cl_device_id device) {
    const cl_icd_dispatch *cl = cleat_opencl();
    size_t most = 0, multiple = 0, required[3] = {0};
    cl_ulong local_bytes = 0, private_bytes = 0;
    cl->clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
    cl->clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof multiple,
                                 &multiple, NULL);
    cl->clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL);
    cl->clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
    cl->clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof private_bytes, &private_bytes,
                                 NULL);
    printf("    work-group: at most %zu items, best in multiples of %zu", most, multiple);
    if (required[0])
        printf("; it requires %zu x %zu x %zu", required[0], required[1], required[2]);
    printf("\n    memory: %llu bytes local, %llu bytes private\n", (unsigned long long)local_bytes,
           (unsigned long long)private_bytes);
}

static void print_kernel(const build *job, const char *name) {
    size_t length = strlen(name);
    const char *separator = "";
    /* PoCL renames a kernel that has the name of a built-in function. */
    printf("kernel %s(", strncmp(name, "_cl_", strlen("_cl_")) == 0 ? name + strlen("_cl_") : name);
    for (const char *line = job->arguments; *line; line = strchr(line, '\n') + 1) {
        if (strncmp(line, name, length) == 0 && line[length] == '\t') {
            fputs(separator, stdout);
            print_argument(line + length + 1);
            separator = ", ";
        }
    }
    puts(")");
    cl_int code;
    cl_kernel kernel = cleat_opencl()->clCreateKernel(job->program, name, &code);
    if (code != CL_SUCCESS)
        fail("the driver compiled kernel %s, but cannot create it (OpenCL error %d)", name, code);
    print_limits(kernel, job->device);
    cleat_opencl()->clReleaseKernel(kernel);
}

static void print_kernels(const build *job) {
    size_t bytes = 0;
    cleat_opencl()->clGetProgramInfo(job->program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &bytes);
    buffer names = {0};
    memset(buffer_room(&names, bytes + 1), 0, bytes + 1);
    cleat_opencl()->clGetProgramInfo(job->program, CL_PROGRAM_KERNEL_NAMES, bytes, names.bytes, NULL);
    if (!*names.bytes)
        puts("It has no kernels.");
    for (char *rest = names.bytes, *name; (name = strsep(&rest, ";")) && *name;)
        print_kernel(job, name);
    buffer_free(&names);
}

int command_check(int argc, char **argv) {
    shared_options shared = {0};
    build job = {0};
    for (int id; (id = next_option(argc, argv, &SYNTAX, &shared)) != NO_MORE_OPTIONS;) {
        if (id == 'I')
            add_folder(&job.options, optarg);
        else
            add_option(&job.options, id == 'D' ? "-D " : "", optarg);
    }
    if (optind == argc)
        fail("name a file of OpenCL C, or - for standard input; usage: cleat %s", SYNTAX.usage);
    const char *path = read_source(argv[optind], &job.source);
    char *copy = strdup(argv[optind]);
    if (copy && strstr(job.source.bytes, "include"))
        add_folder(&job.options, dirname(copy));
    free(copy);
    buffer_append(&job.options, "", 1);

    cleat_engine *engine = open_device(shared, &job);
    const char *device = cleat_engine_name(engine);
    if (shared.verbose)
        notice("building for %s with the options \"%s\"", device, job.options.bytes);
    int saved = mute(shared.verbose);
    cleat_status status = cleat_program_build(job.context, 1, &job.device, job.source.bytes, job.options.bytes,
                                              &job.program, &job.arguments);
    if (status == CLEAT_OK)
        print_warnings(&job);
    unmute(saved);
    if (status != CLEAT_OK)
        report_failure(path, device);
    printf("%s compiles for %s.\n", path, device);
    print_kernels(&job);

    free(job.arguments);
    cleat_opencl()->clReleaseProgram(job.program);
    cleat_engine_close(engine);
    buffer_free(&job.source);
    buffer_free(&job.options);
    return 0;
}
