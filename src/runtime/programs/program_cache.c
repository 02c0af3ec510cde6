#include "runtime/programs/program_cache.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "runtime/driver.h"
#include "runtime/programs/cache.h"

enum { IDENTITY_BYTES = 512, MAX_CACHED_DEVICES = 64 };

/* Names what an entry's notes hold, as a part of its key. */
static const char ARGUMENT_TABLE_FORMAT[] = "argument table 1";

/* A binary for each of some devices, in the form that OpenCL's calls take. */
typedef struct binaries {
    size_t sizes[MAX_CACHED_DEVICES];
    const unsigned char *starts[MAX_CACHED_DEVICES];
    unsigned char *owned[MAX_CACHED_DEVICES];
} binaries;

static void free_binaries(binaries *all) {
    for (size_t i = 0; i < MAX_CACHED_DEVICES; i++)
        free(all->owned[i]);
}

static bool make_key(const cleat_program_recipe *wanted, cl_device_id device, cleat_cache_key *key) {
    static const cl_device_info IDENTITY[] = {CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    enum { PLATFORM = sizeof IDENTITY / sizeof *IDENTITY };
    char identity[PLATFORM + 1][IDENTITY_BYTES] = {""};
    cl_platform_id platform;
    cl_int code = CL->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, IDENTITY_BYTES - 1, identity[PLATFORM], NULL);
    for (size_t i = 0; code == CL_SUCCESS && i < PLATFORM; i++)
        code = CL->clGetDeviceInfo(device, IDENTITY[i], IDENTITY_BYTES - 1, identity[i], NULL);

    const char *parts[3 + PLATFORM + 1] = {wanted->source, wanted->options,
                                           wanted->arguments ? ARGUMENT_TABLE_FORMAT : ""};
    for (size_t i = 0; i <= PLATFORM; i++)
        parts[3 + i] = identity[i];
    *key = cleat_cache_key_of(parts, sizeof parts / sizeof *parts);
    return code == CL_SUCCESS;
}

/* Leaves the last device's entry in `entry`. */
static bool load_entries(int folder, const cleat_program_recipe *wanted, binaries *found, cleat_cache_entry *entry) {
    for (cl_uint i = 0; i < wanted->device_count; i++) {
        cleat_cache_key key;
        if (i == MAX_CACHED_DEVICES || !make_key(wanted, wanted->devices[i], &key) ||
            !(found->owned[i] = cleat_cache_load(folder, &key, entry)))
            return false;
        found->starts[i] = entry->binary;
        found->sizes[i] = entry->binary_bytes;
    }
    return wanted->device_count > 0;
}

cl_program cleat_program_load(int folder, const cleat_program_recipe *wanted) {
    binaries found = {0};
    cleat_cache_entry entry;
    cl_program program = NULL;
    cl_int code = CL_INVALID_BINARY;
    if (load_entries(folder, wanted, &found, &entry))
        program = CL->clCreateProgramWithBinary(wanted->context, wanted->device_count, wanted->devices, found.sizes,
                                                found.starts, NULL, &code);
    if (program && code == CL_SUCCESS)
        code = CL->clBuildProgram(program, wanted->device_count, wanted->devices, wanted->options, NULL, NULL);
    if (program && code == CL_SUCCESS && wanted->arguments &&
        !(*wanted->arguments = strndup((const char *)entry.notes, entry.notes_bytes)))
        code = CL_OUT_OF_HOST_MEMORY;
    if (program && code != CL_SUCCESS) {
        CL->clReleaseProgram(program);
        program = NULL;
    }
    free_binaries(&found);
    return program;
}

/* A program has a place for a binary for every device of its context, or in PoCL only for those that it was built for.
 * Returns the number of places, or 0. */
static size_t fetch_binaries(const cleat_program_recipe *wanted, cl_program program,
                             cl_device_id devices[MAX_CACHED_DEVICES], binaries *built) {
    size_t list_bytes = 0, sizes_bytes = 0;
    if (CL->clGetProgramInfo(program, CL_PROGRAM_DEVICES, MAX_CACHED_DEVICES * sizeof(cl_device_id), devices,
                             &list_bytes) != CL_SUCCESS ||
        CL->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof built->sizes, built->sizes, &sizes_bytes) !=
            CL_SUCCESS)
        return 0;
    size_t count = sizes_bytes / sizeof(size_t);
    if (count != list_bytes / sizeof(cl_device_id)) {
        if (count != wanted->device_count)
            return 0;
        memcpy(devices, wanted->devices, count * sizeof(cl_device_id));
    }
    for (size_t i = 0; i < count; i++)
        if (!(built->owned[i] = cleat_allocate(built->sizes[i])))
            return 0;
    cl_int code = CL->clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *built->owned, built->owned, NULL);
    return code == CL_SUCCESS ? count : 0;
}

static bool is_wanted(const cleat_program_recipe *wanted, cl_device_id device) {
    for (cl_uint i = 0; i < wanted->device_count; i++)
        if (wanted->devices[i] == device)
            return true;
    return false;
}

void cleat_program_store(int folder, const cleat_program_recipe *wanted, cl_program program) {
    /* Asking for a binary makes some drivers compile every kernel once more. */
    if (faccessat(folder, ".", W_OK, 0) != 0) {
        cleat_log("the program cache is not writable");
        return;
    }
    binaries built = {0};
    cl_device_id devices[MAX_CACHED_DEVICES];
    size_t count = fetch_binaries(wanted, program, devices, &built);
    for (size_t i = 0; i < count; i++) {
        cleat_cache_entry entry = {.binary = built.owned[i], .binary_bytes = built.sizes[i]};
        if (wanted->arguments) {
            entry.notes = (const unsigned char *)*wanted->arguments;
            entry.notes_bytes = strlen(*wanted->arguments);
        }
        if (entry.binary_bytes && is_wanted(wanted, devices[i]) && make_key(wanted, devices[i], &entry.key))
            cleat_cache_store(folder, &entry, CLEAT_CACHE_BYTES);
    }
    free_binaries(&built);
}
