#include "runtime/program.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "runtime/cache.h"
#include "runtime/driver.h"

enum { IDENTITY_BYTES = 512, MAX_CONTEXT_DEVICES = 64 };

typedef struct recipe {
    cl_context context;
    cl_device_id device;
    const char *source, *options;
    cleat_program_notes *notes;
} recipe;

/* Past blanks, comments and joined lines. */
static const char *skip_space(const char *text) {
    for (;;) {
        text += strspn(text, " \t\f\v\r\n\\");
        const char *end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
        if (!end)
            return text;
        text = end + 2;
    }
}

/* The key does not cover other files. A directive inside a comment counts too, which costs only time. */
static bool reads_other_files(const recipe *wanted) {
    for (const char *hash = wanted->source; (hash = strchr(hash, '#'));) {
        hash = skip_space(hash + 1);
        if (strncmp(hash, "include", strlen("include")) == 0 || strncmp(hash, "import", strlen("import")) == 0)
            return true;
    }
    return strstr(wanted->source, "__has_include") || strstr(wanted->options, "-include");
}

static bool make_key(const recipe *wanted, cleat_cache_key *key) {
    static const cl_device_info IDENTITY[] = {CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    enum { PLATFORM = sizeof IDENTITY / sizeof *IDENTITY };
    char identity[PLATFORM + 1][IDENTITY_BYTES] = {""};
    cl_platform_id platform;
    cl_int code = CL->clGetDeviceInfo(wanted->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, IDENTITY_BYTES - 1, identity[PLATFORM], NULL);
    for (size_t i = 0; code == CL_SUCCESS && i < PLATFORM; i++)
        code = CL->clGetDeviceInfo(wanted->device, IDENTITY[i], IDENTITY_BYTES - 1, identity[i], NULL);

    const char *parts[3 + PLATFORM + 1] = {wanted->source, wanted->options, wanted->notes ? wanted->notes->format : ""};
    for (size_t i = 0; i <= PLATFORM; i++)
        parts[3 + i] = identity[i];
    *key = cleat_cache_key_of(parts, sizeof parts / sizeof *parts);
    return code == CL_SUCCESS;
}

static bool copy_notes(const cleat_cache_entry *entry, cleat_program_notes *notes) {
    if (!notes)
        return true;
    notes->bytes = entry->notes_bytes;
    notes->data = cleat_allocate(notes->bytes);
    return notes->data && memcpy(notes->data, entry->notes, notes->bytes);
}

/* NULL on a miss, which includes a binary that the driver refuses. */
static cl_program load(const recipe *wanted, int folder, const cleat_cache_key *key) {
    cleat_cache_entry entry;
    unsigned char *file = cleat_cache_load(folder, key, &entry);
    if (!file)
        return NULL;
    cl_int code;
    cl_program program = CL->clCreateProgramWithBinary(wanted->context, 1, &wanted->device, &entry.binary_bytes,
                                                       &entry.binary, NULL, &code);
    if (code == CL_SUCCESS)
        code = CL->clBuildProgram(program, 1, &wanted->device, wanted->options, NULL, NULL);
    if (program && (code != CL_SUCCESS || !copy_notes(&entry, wanted->notes))) {
        CL->clReleaseProgram(program);
        program = NULL;
    }
    free(file);
    return program;
}

/* A program has a place for a binary for every device of its context. */
static unsigned char *binary_of(cl_program program, cl_device_id device, size_t *bytes) {
    cl_device_id devices[MAX_CONTEXT_DEVICES];
    size_t sizes[MAX_CONTEXT_DEVICES] = {0};
    unsigned char *binaries[MAX_CONTEXT_DEVICES] = {NULL};
    size_t list_bytes;
    if (CL->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, &list_bytes) != CL_SUCCESS)
        return NULL;
    size_t count = list_bytes / sizeof(cl_device_id);
    size_t index = 0;
    while (index < count && devices[index] != device)
        index++;
    if (index == count ||
        CL->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL) != CL_SUCCESS ||
        sizes[index] == 0)
        return NULL;

    *bytes = sizes[index];
    binaries[index] = cleat_allocate(*bytes);
    if (binaries[index] &&
        CL->clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL) == CL_SUCCESS)
        return binaries[index];
    free(binaries[index]);
    return NULL;
}

static void store(const recipe *wanted, int folder, const cleat_cache_key *key, cl_program program) {
    /* Asking for a binary makes some drivers compile every kernel once more. */
    if (faccessat(folder, ".", W_OK, 0) != 0) {
        cleat_log("the program cache is not writable");
        return;
    }
    cleat_cache_entry entry = {.key = *key};
    unsigned char *binary = binary_of(program, wanted->device, &entry.binary_bytes);
    entry.binary = binary;
    if (wanted->notes) {
        entry.notes = wanted->notes->data;
        entry.notes_bytes = wanted->notes->bytes;
    }
    if (binary)
        cleat_cache_store(folder, &entry, CLEAT_CACHE_BYTES);
    free(binary);
}

static cleat_status build_failure(const recipe *wanted, cl_program program, cl_int code) {
    if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_INVALID_BUILD_OPTIONS)
        return cleat_check(code, "build a program");
    char name[IDENTITY_BYTES] = "";
    CL->clGetDeviceInfo(wanted->device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    size_t bytes = 0;
    CL->clGetProgramBuildInfo(program, wanted->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = cleat_allocate_zeroed(bytes + 1, 1);
    if (log)
        CL->clGetProgramBuildInfo(program, wanted->device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    cleat_set_error(code, "a program did not compile for %s with the options \"%s\" (%s):\n%s", name, wanted->options,
                    cleat_opencl_error_name(code), log ? log : "");
    free(log);
    return CLEAT_ERROR_BUILD;
}

static cleat_status compile(const recipe *wanted, cl_program *program) {
    cl_int code;
    const char *source = wanted->source;
    cl_program fresh = CL->clCreateProgramWithSource(wanted->context, 1, &source, NULL, &code);
    if (code != CL_SUCCESS)
        return cleat_check(code, "create a program");
    code = CL->clBuildProgram(fresh, 1, &wanted->device, wanted->options, NULL, NULL);
    cleat_status status = code == CL_SUCCESS ? CLEAT_OK : build_failure(wanted, fresh, code);
    if (status == CLEAT_OK && wanted->notes)
        status = wanted->notes->describe(fresh, wanted->notes);
    if (status == CLEAT_OK)
        *program = fresh;
    else
        CL->clReleaseProgram(fresh);
    return status;
}

cleat_status cleat_program_build_noted(cl_context context, cl_device_id device, const char *source, const char *options,
                                       cleat_program_notes *notes, cl_program *program) {
    uint64_t start_ns = cleat_now_ns();
    recipe wanted = {context, device, source, options ? options : "", notes};
    cleat_cache_key key;
    int folder = !reads_other_files(&wanted) && make_key(&wanted, &key) ? cleat_cache_open() : -1;

    *program = folder >= 0 ? load(&wanted, folder, &key) : NULL;
    bool was_cached = *program;
    cleat_status status = was_cached ? CLEAT_OK : compile(&wanted, program);
    if (folder >= 0) {
        if (status == CLEAT_OK && !was_cached)
            store(&wanted, folder, &key, *program);
        close(folder);
    }
    if (status == CLEAT_OK)
        cleat_log("%s a program in %.1f ms, with the options \"%s\"", was_cached ? "loaded" : "compiled",
                  (double)(cleat_now_ns() - start_ns) / 1e6, wanted.options);
    return status;
}

cleat_status cleat_program_build_cached(cl_context context, cl_device_id device, const char *source,
                                        const char *options, cl_program *program) {
    return cleat_program_build_noted(context, device, source, options, NULL, program);
}
