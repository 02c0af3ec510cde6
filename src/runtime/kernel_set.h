/* The kernels of one of Cleat's own programs, and chains of their launches.
 *
 * All the kernels of a program take the same parameters: some buffers, then one struct by value. With every argument
 * zero they must touch no memory. */
#ifndef CLEAT_RUNTIME_KERNEL_SET_H
#define CLEAT_RUNTIME_KERNEL_SET_H

#include "runtime/device.h"

typedef struct cleat_kernel_recipe {
    const char *source;
    const char *options;
    const char *const *names; /* ends with NULL */
    unsigned buffer_count;
    size_t call_bytes;
    unsigned items;     /* the most in a work-group; a power of two */
    unsigned registers; /* NVIDIA's cap for each item, by which more groups fit a compute unit; 0 for none */
    bool probe;         /* the driver understates the group size that a kernel can have, so ask by launching it */
} cleat_kernel_recipe;

typedef struct cleat_kernel_set cleat_kernel_set;

/* Builds with -DGROUP_ITEMS. A compiled kernel may allow less than its device does, so that halves until all fit. */
cleat_status cleat_kernel_set_build(const cleat_device *device, const cleat_kernel_recipe *recipe,
                                    cleat_kernel_set **set);

/* The device's own set for a recipe, built on first use and kept while the device is open. Thread-safe. */
cleat_status cleat_kernel_set_shared(cleat_device *device, const cleat_kernel_recipe *recipe, cleat_kernel_set **set);

/* NULL is ignored. */
void cleat_kernel_set_free(cleat_kernel_set *set);

unsigned cleat_kernel_set_items(const cleat_kernel_set *set);

/* Commands that each wait for the one before, so that order and errors carry through on any queue. */
typedef struct cleat_chain {
    cl_command_queue queue;
    cl_uint wait_count; /* what the next command waits for */
    const cl_event *wait;
    /* PoCL 3 goes on using the event of a command that it cancels, after dropping its own reference. With this set,
     * each event is held until its command completes, and so for ever if that fails. */
    bool holds_events;
    cl_event last; /* the owner releases it */
    cl_int error;  /* after the first, nothing more is enqueued */
} cleat_chain;

/* A chain on one of the device's queues, behind a caller's wait list. */
cleat_chain cleat_chain_start(const cleat_device *device, cl_command_queue queue, cl_uint wait_count,
                              const cl_event *wait);

/* Ends a call that does not wait. Unless `status` or the chain has failed, flushes the queue and gives the last event
 * to `done`, which may be NULL. Returns the call's status; `action` is for the message. */
cleat_status cleat_chain_hand_over(cleat_chain *chain, cleat_status status, const char *action, cl_event *done);

/* Takes the outcome of enqueuing a command behind the chain's wait list. */
void cleat_chain_extend(cleat_chain *chain, cl_int code, cl_event event);

/* `kernel` is an index into the recipe's names. Threads may share the set. */
void cleat_chain_launch(cleat_chain *chain, cleat_kernel_set *set, unsigned kernel, size_t groups,
                        const cl_mem *buffers, const void *call);

/* Waits for the chain, which then starts afresh. Returns the first error, of a call or of a command. */
cl_int cleat_chain_settle(cleat_chain *chain);

#endif
