#include "runtime/drivers/driver_list.h"

#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/paths.h"
#include "runtime/drivers/problems.h"
#include "runtime/drivers/windows/registry.h"

/* Containers are often given a GPU's libraries, but no .icd file. */
static const char *const guesses[] = {
#if defined(__linux__) && !defined(__ANDROID__)
    "libnvidia-opencl.so.1",
    "/usr/local/nvidia/lib64/libnvidia-opencl.so.1",
    "/usr/local/nvidia/lib/libnvidia-opencl.so.1",
    "/run/opengl-driver/lib/libnvidia-opencl.so.1",
    "libamdocl64.so",
    "/opt/rocm/lib/libamdocl64.so",
    "/opt/rocm/opencl/lib/libamdocl64.so",
    "libigdrcl.so",
    "/usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so",
    "/usr/lib64/intel-opencl/libigdrcl.so",
    "/usr/local/lib/intel-opencl/libigdrcl.so",
#endif
    NULL,
};

static const char *const fallbacks[] = {
#if defined(_WIN32)
    "OpenCL.dll",
#elif defined(__APPLE__)
    "/System/Library/Frameworks/OpenCL.framework/OpenCL",
#elif defined(__ANDROID__)
    "libOpenCL.so",
    "/vendor/lib64/libOpenCL.so",
    "/system/vendor/lib64/libOpenCL.so",
    "/vendor/lib64/egl/libGLES_mali.so",
    "/vendor/lib64/libOpenCL-pixel.so",
    "/vendor/lib64/libPVROCL.so",
#else
    "libOpenCL.so.1",
    "libOpenCL.so",
#endif
    NULL,
};

static const char *const cpu_only[] = {"libpocl", "libintelocl", "liboclgrind-rt-icd", "pocl", "intelocl64", NULL};

bool cleat_same_driver(const char *library, const char *other) {
    library = cleat_file_name(library);
    other = cleat_file_name(other);
    size_t stem = strcspn(library, ".");
    return stem == strcspn(other, ".") && strncmp(library, other, stem) == 0;
}

/* NULL if empty. These variables name code to run, so a set-user-ID program ignores them. */
static const char *setting(const char *name) {
    const char *value = getuid() == geteuid() && getgid() == getegid() ? getenv(name) : NULL;
    return value && *value ? value : NULL;
}

static void add(cleat_driver **list, cleat_driver_role role, const char *library, const char *origin) {
    for (; *list; list = &(*list)->next)
        if (strcmp((*list)->library, library) == 0)
            return;
    cleat_driver *driver = cleat_allocate(sizeof *driver);
    char *library_copy = cleat_copy_string(library), *origin_copy = cleat_copy_string(origin);
    if (!driver || !library_copy || !origin_copy) {
        cleat_note_problem("memory ran out before %s was tried", library);
        free(driver);
        free(library_copy);
        free(origin_copy);
        return;
    }
    *driver = (cleat_driver){.role = role, .library = library_copy, .origin = origin_copy};
    for (const char *const *name = cpu_only; *name; name++)
        driver->cpu_only |= cleat_same_driver(library, *name);
    *list = driver;
}

static void add_icd_file(cleat_driver **list, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) {
        cleat_note_problem("%s cannot be read (%s); make it readable, or remove it", path, strerror(errno));
        return;
    }
    char line[PATH_MAX];
    size_t end = fgets(line, sizeof line, file) ? strlen(line) : 0;
    (void)fclose(file);
    while (end > 0 && isspace((unsigned char)line[end - 1]))
        end--;
    line[end] = '\0';
    if (end == 0)
        cleat_note_problem("%s names no library; reinstall its driver, or remove the file", path);
    else
        add(list, CLEAT_DRIVER_NAMED, line + strspn(line, " \t"), path);
}

static bool is_icd_name(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, ".icd") == 0;
}

/* Not alphasort, which follows the locale. */
static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* False if there is no such folder. */
static bool add_folder(cleat_driver **list, const char *folder) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0) {
        if (errno == ENOENT || errno == ENOTDIR)
            return false;
        cleat_note_problem("%s cannot be listed (%s); make it readable", folder, strerror(errno));
        return true;
    }
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        if (is_icd_name(entries[i]->d_name) &&
            snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name) < (int)sizeof path)
            add_icd_file(list, path);
        free(entries[i]);
    }
    free(entries);
    return true;
}

/* OCL_ICD_VENDORS is a folder, an .icd file (a bare name is first sought in the usual folder) or a library. */
static void add_vendors(cleat_driver **list, const char *vendors, const char *usual_folder) {
    if (add_folder(list, vendors))
        return;
    if (!is_icd_name(vendors)) {
        add(list, CLEAT_DRIVER_NAMED, vendors, "OCL_ICD_VENDORS");
        return;
    }
    char path[PATH_MAX];
    bool in_folder = cleat_file_name(vendors) == vendors &&
                     snprintf(path, sizeof path, "%s/%s", usual_folder, vendors) < (int)sizeof path &&
                     access(path, F_OK) == 0;
    add_icd_file(list, in_folder ? path : vendors);
}

static void add_file_names(cleat_driver **list, const char *names) {
    while (names && *names) {
        size_t length = strcspn(names, CLEAT_PATH_SEPARATOR);
        char library[PATH_MAX];
        (void)snprintf(library, sizeof library, "%.*s", (int)length, names);
        if (length > 0)
            add(list, CLEAT_DRIVER_NAMED, library, "OCL_ICD_FILENAMES");
        names += length + (names[length] != '\0');
    }
}

/* The library, if a tool such as `oclgrind` has preloaded its own OpenCL. */
static const char *preloaded_library(void) {
    const char *preload = setting("LD_PRELOAD");
    void *function = preload ? dlsym(RTLD_DEFAULT, "clGetPlatformIDs") : NULL;
    Dl_info place;
    return function && dladdr(function, &place) && strstr(preload, cleat_file_name(place.dli_fname)) ? place.dli_fname
                                                                                                     : NULL;
}

cleat_driver *cleat_list_drivers(void) {
    cleat_driver *list = NULL;
    const char *preloaded = preloaded_library();
    if (preloaded) {
        add(&list, CLEAT_DRIVER_PRELOADED, preloaded, "LD_PRELOAD");
        return list;
    }
    add_file_names(&list, setting("OCL_ICD_FILENAMES"));
    const char *vendors = setting("OCL_ICD_VENDORS"), *folder = setting("OPENCL_VENDOR_PATH");
    if (!folder)
        folder = "/etc/OpenCL/vendors";
    if (vendors) {
        add_vendors(&list, vendors, folder);
        return list;
    }
#ifdef _WIN32
    cleat_add_registered_drivers(&list, add);
#else
    add_folder(&list, folder);
#endif
    for (const char *const *name = guesses; *name; name++)
        add(&list, CLEAT_DRIVER_GUESSED, *name, "Cleat");
    for (const char *const *name = fallbacks; *name; name++)
        add(&list, CLEAT_DRIVER_FALLBACK, *name, "Cleat");
    return list;
}
