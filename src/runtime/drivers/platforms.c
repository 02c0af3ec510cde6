#include "runtime/drivers/platforms.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/paths.h"
#include "runtime/driver.h"
#include "runtime/drivers/dispatch.h"
#include "runtime/drivers/driver_list.h"
#include "runtime/drivers/fitness.h"
#include "runtime/drivers/problems.h"
#include "runtime/drivers/reservations.h"
#include "runtime/drivers/signals.h"
#include "runtime/fork_guard.h"

enum { MAX_PLATFORMS = 64, MAX_DEVICES = 1024 }; /* of one driver, and of one platform */

typedef cl_int(CL_API_CALL *platform_lister)(cl_uint, cl_platform_id *, cl_uint *);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cleat_driver *drivers;
static cleat_found_device *loaded; /* in the order of loading */
static size_t loaded_count;
static cleat_device_list lists[2];
static atomic_bool listed[2];

static const char *code_name(cl_int code) {
    const char *name = cleat_opencl_error_name(code);
    return name ? name : "an unknown error";
}

/* A string of the device, or of the platform if `device` is NULL, without the spaces that vendors pad it with. */
static const char *text_of(cl_platform_id platform, cl_device_id device, cl_uint what) {
    char text[1024] = "";
    cl_int code = device ? CL->clGetDeviceInfo(device, what, sizeof text - 1, text, NULL)
                         : CL->clGetPlatformInfo(platform, what, sizeof text - 1, text, NULL);
    size_t end = code == CL_SUCCESS ? strlen(text) : 0;
    while (end > 0 && text[end - 1] == ' ')
        end--;
    text[end] = '\0';
    const char *copy = cleat_copy_string(text + strspn(text, " "));
    return copy ? copy : "";
}

/* A simulator claims every type at once. */
static cleat_device_kind kind_of(cl_device_type type) {
    type &= CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU;
    return type == CL_DEVICE_TYPE_GPU   ? CLEAT_DEVICE_GPU
           : type == CL_DEVICE_TYPE_CPU ? CLEAT_DEVICE_OPENCL_CPU
                                        : CLEAT_DEVICE_OTHER;
}

static void describe(cleat_found_device *device) {
    cl_device_id id = device->id;
    cleat_device_info *info = &device->info;
    info->kind = kind_of(device->type);
    info->name = text_of(NULL, id, CL_DEVICE_NAME);
    info->vendor = text_of(NULL, id, CL_DEVICE_VENDOR);
    info->platform = text_of(device->platform, NULL, CL_PLATFORM_NAME);
    info->version = text_of(NULL, id, CL_DEVICE_VERSION);
    info->driver = text_of(NULL, id, CL_DRIVER_VERSION);
    CL->clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &info->compute_units, NULL);
    CL->clGetDeviceInfo(id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &info->memory_bytes, NULL);
    CL->clGetDeviceInfo(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &info->max_allocation_bytes, NULL);
    CL->clGetDeviceInfo(id, CL_DEVICE_VENDOR_ID, sizeof(cl_uint), &device->vendor_id, NULL);
    cl_bool unified = CL_FALSE;
    CL->clGetDeviceInfo(id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, NULL);
    device->discrete = !unified;
    device->falls_short = cleat_shortfall_of(id) != NULL;
}

static void add_device(const cleat_driver *driver, cl_platform_id platform, cl_device_id id) {
    cleat_found_device device = {.platform = platform, .id = id};
    cl_bool available = CL_FALSE;
    cl_int code = CL->clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof device.type, &device.type, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetDeviceInfo(id, CL_DEVICE_AVAILABLE, sizeof available, &available, NULL);
    if (code != CL_SUCCESS || !available) {
        cleat_note_problem(
            "a device of %s is not available (%s); see whether another program holds it, or restart the machine",
            driver->library, code_name(code == CL_SUCCESS ? CL_DEVICE_NOT_AVAILABLE : code));
        return;
    }
    cleat_found_device *longer = cleat_reallocate(loaded, (loaded_count + 1) * sizeof *loaded);
    if (!longer) {
        cleat_note_problem("memory ran out before a device of %s was listed", driver->library);
        return;
    }
    describe(&device);
    loaded = longer;
    loaded[loaded_count++] = device;
}

static void add_platform(const cleat_driver *driver, cl_platform_id platform) {
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = 0;
    cl_int code = platform && cleat_table_of(platform)
                      ? CL->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count)
                      : CL_INVALID_PLATFORM;
    if (code == CL_DEVICE_NOT_FOUND || (code == CL_SUCCESS && count == 0))
        cleat_note_problem("%s finds no device; if this machine has hardware for it, check that the kernel's driver is "
                           "loaded and that this user may open the device",
                           driver->library);
    else if (code != CL_SUCCESS)
        cleat_note_problem("%s is broken, and cannot list its devices (%s); reinstall the driver", driver->library,
                           code_name(code));
    for (cl_uint i = 0; code == CL_SUCCESS && i < count && i < MAX_DEVICES; i++)
        add_device(driver, platform, devices[i]);
}

static bool has_whole_api(const cleat_driver *driver) {
    return driver->role == CLEAT_DRIVER_FALLBACK || driver->role == CLEAT_DRIVER_PRELOADED;
}

static platform_lister lister_of(const cleat_driver *driver) {
    if (has_whole_api(driver))
        return dlsym(driver->handle, "clGetPlatformIDs");
    void *(CL_API_CALL * find)(const char *) = dlsym(driver->handle, "clGetExtensionFunctionAddress");
    void *lister = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    return lister ? lister : dlsym(driver->handle, "clIcdGetPlatformIDsKHR");
}

static void add_platforms(const cleat_driver *driver) {
    platform_lister list = lister_of(driver);
    if (!list) {
        cleat_note_problem("%s, which %s names, is no OpenCL driver; correct that name", driver->library,
                           driver->origin);
        return;
    }
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_int code = list(0, NULL, &count);
    count = count < MAX_PLATFORMS ? count : MAX_PLATFORMS;
    if (code == CL_SUCCESS && count > 0)
        code = list(count, platforms, NULL);
    if (code != CL_SUCCESS || count == 0) {
        /* The system's loader has none whenever no driver is installed. */
        if (driver->role != CLEAT_DRIVER_FALLBACK)
            cleat_note_problem(
                "%s gives no platform (%s); if this machine has hardware for it, check that the kernel's "
                "driver is loaded, and is of the same version as the library",
                driver->library, code_name(code == CL_SUCCESS ? CL_PLATFORM_NOT_FOUND_KHR : code));
        return;
    }
    if (has_whole_api(driver))
        cleat_dispatch_only_to(driver->handle);
    for (cl_uint i = 0; i < count; i++)
        add_platform(driver, platforms[i]);
}

/* A guess yields to another copy of its library, and a fallback to any driver at all. */
static bool is_needed(const cleat_driver *driver) {
    for (const cleat_driver *other = drivers; other != driver; other = other->next) {
        if (driver->role == CLEAT_DRIVER_GUESSED && other->handle && cleat_same_driver(driver->library, other->library))
            return false;
        if (driver->role == CLEAT_DRIVER_FALLBACK && (other->handle || other->role == CLEAT_DRIVER_NAMED))
            return false;
    }
    return true;
}

static void note_load_failure(const cleat_driver *driver, const char *cause) {
    if (driver->role == CLEAT_DRIVER_NAMED)
        cleat_note_problem("%s names %s, which cannot be loaded (%s); install that driver, or remove the name",
                           driver->origin, driver->library, cause);
    else if (cleat_is_absolute(driver->library) && access(driver->library, F_OK) == 0)
        cleat_note_problem("%s cannot be loaded (%s); add its folder to " CLEAT_LIBRARY_PATH
                           ", or reinstall the driver",
                           driver->library, cause);
}

/* A driver is never unloaded: it may have started threads. */
static void open_driver(cleat_driver *driver) {
    cleat_log("trying %s", driver->library);
    driver->handle = dlopen(driver->library, RTLD_LAZY | RTLD_LOCAL);
    if (!driver->handle) {
        note_load_failure(driver, dlerror());
        return;
    }
    for (const cleat_driver *other = drivers; other; other = other->next)
        if (other != driver && other->handle == driver->handle)
            return;
    (void)cleat_driver_claim();
    cleat_signals_intercept(driver->handle);
    driver->first_device = loaded_count;
    add_platforms(driver);
    cleat_guard_reservations();
    driver->device_count = loaded_count - driver->first_device;
    cleat_log("loaded %s, named by %s; devices: %zu", driver->library, driver->origin, driver->device_count);
}

static bool is_sought(const cleat_driver *driver, cleat_search search) {
    return search == CLEAT_ALL_DRIVERS || !driver->cpu_only;
}

static cleat_device_list make_list(cleat_search search) {
    if (!listed[CLEAT_GPU_DRIVERS] && !listed[CLEAT_ALL_DRIVERS])
        drivers = cleat_list_drivers();
    for (cleat_driver *driver = drivers; driver; driver = driver->next) {
        if (is_sought(driver, search) && !driver->tried && is_needed(driver)) {
            driver->tried = true;
            cleat_signal_watch watch;
            cleat_signals_watch(&watch);
            open_driver(driver);
            cleat_signals_repair(&watch);
        }
    }
    cleat_found_device *devices = cleat_allocate_zeroed(loaded_count + 1, sizeof *devices);
    cleat_device_list list = {.devices = devices};
    if (!devices)
        cleat_note_problem("memory ran out before the devices were listed");
    for (const cleat_driver *driver = drivers; devices && driver; driver = driver->next) {
        list.skipped_cpu_driver |= !is_sought(driver, search);
        for (size_t i = 0; is_sought(driver, search) && i < driver->device_count; i++)
            devices[list.count++] = loaded[driver->first_device + i];
    }
    return list;
}

cleat_device_list cleat_find_devices(cleat_search search) {
    if (!listed[search] && !cleat_driver_is_orphaned()) {
        pthread_mutex_lock(&lock);
        if (!listed[search]) {
            lists[search] = make_list(search);
            listed[search] = true;
        }
        pthread_mutex_unlock(&lock);
    }
    return lists[search];
}

bool cleat_driver_is_loaded(const char *library) {
    bool found = false;
    pthread_mutex_lock(&lock);
    for (const cleat_driver *driver = drivers; driver; driver = driver->next)
        if (driver->handle && (driver->role != CLEAT_DRIVER_FALLBACK || driver->device_count > 0))
            found |= !library || cleat_same_driver(driver->library, library);
    pthread_mutex_unlock(&lock);
    return found;
}
