/* What this machine has to run work on. */
#ifndef CLEAT_DEVICES_H
#define CLEAT_DEVICES_H

#include <cleat/status.h>

typedef enum cleat_device_kind {
    CLEAT_DEVICE_HOST,
    CLEAT_DEVICE_GPU,
    CLEAT_DEVICE_OPENCL_CPU,
    CLEAT_DEVICE_OTHER
} cleat_device_kind;

/* Only Cleat makes these, so later releases may add fields at the end. No string is NULL. */
typedef struct cleat_device_info {
    cleat_device_kind kind;
    const char *name;
    const char *vendor;
    const char *platform; /* "" for the host */
    const char *version;  /* the OpenCL version; for the host, the instruction set in use */
    const char *driver;   /* the driver's version; "" for the host */
    unsigned compute_units;
    uint64_t memory_bytes;
    uint64_t max_allocation_bytes;
} cleat_device_info;

/* The engine with this index, or NULL past the last. Index 0 is the host; any other loads every driver, once.
 * The result lives as long as the process. Thread-safe. */
CLEAT_API const cleat_device_info *cleat_device_at(size_t index);

/* What stood in the way of a driver or device, in plain words and with the remedy; NULL past the last.
 * Loads every driver, once. The result lives as long as the process. Thread-safe. */
CLEAT_API const char *cleat_device_problem_at(size_t index);

#endif
