/* An OpenCL device, opened for work: its context, queues and pools. */
#ifndef CLEAT_RUNTIME_DEVICE_H
#define CLEAT_RUNTIME_DEVICE_H

#include <stdbool.h>

#include <cleat/opencl.h>

typedef struct cleat_pool cleat_pool;

/* What the device reports about itself. */
typedef struct cleat_traits {
    char name[128];
    cl_device_type type;
    cl_uint vendor_id;     /* PCI: 0x10de is NVIDIA */
    unsigned architecture; /* on NVIDIA's driver the compute capability, 90 for 9.0; else 0 */
    unsigned compute_units;
    size_t max_group_items; /* in one dimension */
    uint64_t local_bytes, memory_bytes, max_allocation_bytes;
    bool shares_host_memory, has_doubles;
    bool predates_1_2; /* see drivers/fitness.h, for the next too */
    const char *shortfall;
    bool needs_cancelled_events; /* see cleat_chain */
    bool stacks_groups;          /* see kernel_set.c */
} cleat_traits;

enum { CLEAT_VENDOR_ANY = 0, CLEAT_VENDOR_NVIDIA = 0x10de };

/* Whether a row of a tuning table is meant for this device. */
static inline bool cleat_traits_fit(const cleat_traits *traits, cl_uint vendor_id, unsigned least_architecture) {
    return vendor_id == CLEAT_VENDOR_ANY ||
           (vendor_id == traits->vendor_id && traits->architecture >= least_architecture);
}

/* Not changed once open. */
typedef struct cleat_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue; /* for work on the caller's buffers. If wrapped, it may be out of order, or blocked */
    bool queue_in_order;
    cl_command_queue own_queue; /* in order, and never waits on anything of the caller's */
    cleat_traits traits;
    cleat_pool *memory, *pinned;
} cleat_device;

/* What an algorithm keeps for as long as the device is open, such as its kernels. */
typedef struct cleat_module {
    cleat_status (*create)(cleat_device *device, void **state);
    void (*destroy)(void *state);
} cleat_module;

/* The module's state on this device, created on first use. Thread-safe. A failure is not remembered. */
cleat_status cleat_device_module(cleat_device *device, const cleat_module *module, void **state);

/* With `wrapped` NULL, the device gets a context of its own; otherwise `id` is ignored. */
cleat_status cleat_device_open(cl_device_id id, cl_command_queue wrapped, cleat_device **device);

/* Waits for nothing on the caller's queue. NULL is ignored. */
void cleat_device_close(cleat_device *device);

/* An in-order queue, which the caller releases. */
cleat_status cleat_device_new_queue(const cleat_device *device, cl_command_queue *queue);

#endif
