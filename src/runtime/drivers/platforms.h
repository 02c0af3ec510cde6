/* Loading drivers, and the usable devices that they give. */
#ifndef CLEAT_RUNTIME_DRIVERS_PLATFORMS_H
#define CLEAT_RUNTIME_DRIVERS_PLATFORMS_H

#include <stdbool.h>

#include <cleat/devices.h>
#include <cleat/opencl.h>

typedef struct cleat_found_device {
    cl_platform_id platform;
    cl_device_id id;
    cl_device_type type;
    cl_uint vendor_id;
    bool discrete;
    bool falls_short; /* of what Cleat's kernels need */
    cleat_device_info info;
} cleat_found_device;

/* In the drivers' order, whichever was loaded first. A platform's devices are adjacent. */
typedef struct cleat_device_list {
    const cleat_found_device *devices;
    size_t count;
    bool skipped_cpu_driver;
} cleat_device_list;

typedef enum cleat_search {
    CLEAT_GPU_DRIVERS, /* all but those known to have only CPUs */
    CLEAT_ALL_DRIVERS
} cleat_search;

/* Loads each driver once, and notes the problems of those that fail. The list lives as long as the process.
 * The child of a fork from a process with a driver loads no more, so a search that is new to it finds nothing.
 * Thread-safe. */
cleat_device_list cleat_find_devices(cleat_search search);

/* Whether an ICD of this name has been loaded, whatever its folder and version; for NULL, whether any driver has. */
bool cleat_driver_is_loaded(const char *library);

#endif
