/* An OpenCL driver for tests. It stands in front of PoCL, poses as a GPU with memory of its own, holds its callers to
 * the limits that it reports, counts their references, and fails on request.
 * Any program gets it as its only driver with OCL_ICD_VENDORS set to the library; a test that links it can steer it,
 * and so can any other, for which the functions below are extension functions of the platform.
 *
 * FAKE_GPU_CLAIMS=2.2 has it report that version of OpenCL, and claim what PoCL lacks (claims.c). FAKE_GPU_NVIDIA=1
 * gives it that vendor's name and weaknesses (nvidia.c). FAKE_GPU_SHARES_MEMORY=1 starts it in the host's memory. */
#ifndef CLEAT_TESTS_FAKE_GPU_H
#define CLEAT_TESTS_FAKE_GPU_H

#include <stdbool.h>

#include <cleat/opencl.h>

#define FAKE_GPU_NAME "Fake GPU"

/* Change it only while no call is running. An engine reads it when it opens. */
typedef struct fake_pose {
    cl_device_type type;
    cl_uint vendor_id;
    const char *driver_version;
    size_t max_group_items;
    cl_ulong local_bytes, max_allocation_bytes;
    cl_ulong memory_bytes; /* as on NVIDIA's, running out shows when a buffer is first used, not when it is created */
    cl_bool shares_host_memory;
    unsigned version; /* 11 or 12 for OpenCL 1.1 or 1.2, whose later calls and options it then refuses; 0 for PoCL's */
    bool lacks_doubles, withholds_arguments;
} fake_pose;

CLEAT_API fake_pose fake_gpu_pose;

typedef enum fake_call {
    FAKE_CREATE = 1 << 0, /* a context, queue, program or kernel */
    FAKE_ALLOCATE = 1 << 1,
    FAKE_COMPILE = 1 << 2, /* a program made from source */
    FAKE_MAP = 1 << 3,
    FAKE_WRITE = 1 << 4,
    FAKE_READ = 1 << 5,
    FAKE_KERNEL = 1 << 6,
    FAKE_OTHER_COMMAND = 1 << 7,
    FAKE_COMMANDS = FAKE_MAP | FAKE_WRITE | FAKE_READ | FAKE_KERNEL | FAKE_OTHER_COMMAND,
    FAKE_ANY = (1 << 8) - 1, /* that makes or enqueues something */
    FAKE_BUILD = 1 << 8,
    FAKE_QUERY = 1 << 9,
    FAKE_ARGUMENT = 1 << 10,
    FAKE_WAIT = 1 << 11, /* or flush, or set a callback */
    FAKE_RETAIN = 1 << 12,
    FAKE_RELEASE = 1 << 13, /* which is done, whatever it returns */
    FAKE_SIGNAL = 1 << 14,  /* set a user event or a destructor, which takes no device */
    FAKE_ALL = (1 << 15) - 1
} fake_call;

typedef enum fake_manner {
    FAKE_REFUSE,  /* the call returns the code */
    FAKE_QUIETLY, /* the call succeeds, but the command is not done, and its event carries the code, as do those
                   * of commands that wait for it. If it has none, all behind it fail until clFinish returns the code */
    FAKE_LOSE,    /* this and every later command fail quietly, and every other call of FAKE_ANY or of
                   * these kinds is refused */
    FAKE_SKIP     /* this and every later command of these kinds are left undone, with no sign of it */
} fake_manner;

/* Makes the `nth` call from now of any of these kinds fail, counting from 1. A positive `code` chooses, in rotation,
 * among the errors that the specification allows a correct call of that kind. */
CLEAT_API void fake_gpu_fail(unsigned calls, unsigned nth, fake_manner manner, cl_int code);

/* While paused, calls are neither counted nor made to fail, though commands that have failed stay so. */
CLEAT_API void fake_gpu_pause(bool is_paused);

/* The function that the fault has struck, or NULL. */
CLEAT_API const char *fake_gpu_victim(void);

/* Ends all faults, and returns whether one had struck. */
CLEAT_API bool fake_gpu_heal(void);

/* Heals, restores the pose, and zeroes the counts of calls. */
CLEAT_API void fake_gpu_reset(void);

CLEAT_API unsigned fake_gpu_calls(unsigned calls);

/* References to objects of any kind that have not been released. */
CLEAT_API long fake_gpu_references(void);

/* The same by kind: "sub-device 0, context 1, ...". The last kind is the events that it has reported as failed. */
CLEAT_API const char *fake_gpu_ledger(void);

/* From now on there is one context, and a program that has been built is not built again, so that a new engine costs
 * PoCL next to nothing. For one thread at a time. */
CLEAT_API void fake_gpu_keep_programs(void);
CLEAT_API unsigned fake_gpu_kept_programs(void);

#endif
