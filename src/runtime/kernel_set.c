#include "runtime/kernel_set.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cleat/program.h>

#include "base/memory.h"
#include "runtime/event.h"
#include "runtime/retire.h"

enum { MOST_KERNELS = 12, MOST_BUFFERS = 8, MOST_CALL_BYTES = 256 };

struct cleat_kernel_set {
    pthread_mutex_t lock; /* arguments are part of a kernel's state */
    unsigned items, buffer_count;
    size_t call_bytes;
    cl_command_queue callers_queue; /* the only one on which launches can outlast a call */
    bool stacks_groups;
    cl_kernel kernels[MOST_KERNELS];
};

static cl_int launch(cleat_kernel_set *set, unsigned index, size_t groups, const cl_mem *buffers, const void *call,
                     const cleat_chain *behind, cl_event *done) {
    cl_kernel kernel = set->kernels[index];
    /* PoCL 3 to 5 loads a kernel anew for each grid that is its widest yet, and aborts if it is then running in others.
     * It leaves the last axis out of a grid's width, so there the groups lie along that one; see group.cl. */
    size_t items[] = {set->items, 1, 1};
    size_t all_items[] = {set->stacks_groups ? set->items : groups * set->items, 1, groups};
    pthread_mutex_lock(&set->lock);
    cl_int code = CL->clSetKernelArg(kernel, set->buffer_count, set->call_bytes, call);
    for (cl_uint i = 0; i < set->buffer_count && code == CL_SUCCESS; i++)
        code = CL->clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
    if (code == CL_SUCCESS)
        code = CL->clEnqueueNDRangeKernel(behind->queue, kernel, set->stacks_groups ? 3 : 1, NULL, all_items, items,
                                          behind->wait_count, behind->wait, done);
    pthread_mutex_unlock(&set->lock);
    return code;
}

static void release_kernels(cleat_kernel_set *set) {
    cleat_retire_kernels(set->callers_queue, set->kernels, MOST_KERNELS);
    memset(set->kernels, 0, sizeof set->kernels);
}

static cleat_status check_fit(cleat_kernel_set *set, unsigned index, const cleat_device *device, bool probe,
                              bool *fits) {
    static const cl_mem NO_BUFFERS[MOST_BUFFERS];
    static const char NO_CALL[MOST_CALL_BYTES];
    size_t items = 0;
    cl_ulong local_bytes = 0;
    cl_kernel kernel = set->kernels[index];
    cl_int code =
        CL->clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof items, &items, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                            &local_bytes, NULL);
    *fits = code == CL_SUCCESS && local_bytes <= device->traits.local_bytes;
    if (*fits && items < set->items)
        *fits = probe && launch(set, index, 1, NO_BUFFERS, NO_CALL, &(cleat_chain){.queue = device->own_queue}, NULL) ==
                             CL_SUCCESS;
    return cleat_check(code, "ask a kernel for its limits");
}

static cleat_status build_once(cleat_kernel_set *set, const cleat_device *device, const cleat_kernel_recipe *recipe,
                               bool *fits) {
    char options[512], cap[40] = "";
    if (recipe->registers)
        (void)snprintf(cap, sizeof cap, " -cl-nv-maxrregcount=%u", recipe->registers);
    (void)snprintf(options, sizeof options, "-DGROUP_ITEMS=%u %s%s%s", set->items,
                   set->stacks_groups ? "-DSTACKED_GROUPS " : "", recipe->options, cap);
    cl_program program = NULL;
    cleat_status status = cleat_program_build(device->context, 1, &device->id, recipe->source, options, &program, NULL);
    *fits = true;
    for (unsigned i = 0; recipe->names[i] && status == CLEAT_OK && *fits; i++) {
        cl_int code;
        set->kernels[i] = CL->clCreateKernel(program, recipe->names[i], &code);
        status = cleat_check(code, "create a kernel");
        if (status == CLEAT_OK)
            status = check_fit(set, i, device, recipe->probe, fits);
    }
    if (program)
        CL->clReleaseProgram(program);
    return status;
}

cleat_status cleat_kernel_set_build(const cleat_device *device, const cleat_kernel_recipe *recipe,
                                    cleat_kernel_set **set) {
    if (device->traits.shortfall)
        return cleat_fail(CLEAT_ERROR_UNSUPPORTED, "%s %s, so Cleat's kernels cannot run on it", device->traits.name,
                          device->traits.shortfall);
    cleat_kernel_set *made = cleat_allocate(sizeof *made);
    if (!made)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for kernels");
    *made = (cleat_kernel_set){PTHREAD_MUTEX_INITIALIZER,
                               recipe->items,
                               recipe->buffer_count,
                               recipe->call_bytes,
                               device->queue,
                               device->traits.stacks_groups,
                               {0}};
    while (made->items > device->traits.max_group_items)
        made->items /= 2;

    cleat_status status = CLEAT_OK;
    for (bool fits; status == CLEAT_OK && made->items; made->items /= 2) {
        status = build_once(made, device, recipe, &fits);
        if (status == CLEAT_OK && fits) {
            *set = made;
            return CLEAT_OK;
        }
        cleat_log("%s does not run in groups of %u", recipe->names[0], made->items);
        release_kernels(made);
    }
    cleat_kernel_set_free(made);
    if (status != CLEAT_OK)
        return status;
    return cleat_fail(CLEAT_ERROR_UNSUPPORTED, "%s has too little local memory for %s: %llu bytes", device->traits.name,
                      recipe->names[0], (unsigned long long)device->traits.local_bytes);
}

void cleat_kernel_set_free(cleat_kernel_set *set) {
    if (!set)
        return;
    release_kernels(set);
    pthread_mutex_destroy(&set->lock);
    free(set);
}

unsigned cleat_kernel_set_items(const cleat_kernel_set *set) {
    return set->items;
}

cleat_chain cleat_chain_start(const cleat_device *device, cl_command_queue queue, cl_uint wait_count,
                              const cl_event *wait) {
    return (cleat_chain){.queue = queue,
                         .wait_count = wait_count,
                         .wait = wait_count ? wait : NULL,
                         .holds_events = device->traits.needs_cancelled_events && queue != device->own_queue};
}

cleat_status cleat_chain_hand_over(cleat_chain *chain, cleat_status status, const char *action, cl_event *done) {
    if (status == CLEAT_OK)
        status = cleat_check(chain->error == CL_SUCCESS ? CL->clFlush(chain->queue) : chain->error, action);
    if (status == CLEAT_OK && done)
        *done = chain->last;
    else if (chain->last)
        CL->clReleaseEvent(chain->last);
    chain->last = NULL;
    return status;
}

static void CL_CALLBACK release_if_complete(cl_event event, cl_int status, void *unused) {
    (void)unused;
    if (status == CL_COMPLETE)
        CL->clReleaseEvent(event);
}

void cleat_chain_extend(cleat_chain *chain, cl_int code, cl_event event) {
    chain->error = code;
    if (code != CL_SUCCESS)
        return;
    if (chain->holds_events && CL->clRetainEvent(event) == CL_SUCCESS &&
        CL->clSetEventCallback(event, CL_COMPLETE, release_if_complete, NULL) != CL_SUCCESS)
        CL->clReleaseEvent(event);
    if (chain->last)
        CL->clReleaseEvent(chain->last);
    chain->last = event;
    chain->wait = &chain->last;
    chain->wait_count = 1;
}

void cleat_chain_launch(cleat_chain *chain, cleat_kernel_set *set, unsigned kernel, size_t groups,
                        const cl_mem *buffers, const void *call) {
    if (chain->error != CL_SUCCESS)
        return;
    cl_event event = NULL;
    cl_int code = launch(set, kernel, groups, buffers, call, chain, &event);
    cleat_chain_extend(chain, code, event);
}

cl_int cleat_chain_settle(cleat_chain *chain) {
    cl_int outcome = cleat_settle(&chain->last);
    cl_int code = chain->error != CL_SUCCESS ? chain->error : outcome;
    if (code != CL_SUCCESS)
        CL->clFinish(chain->queue); /* a wait that failed may have left commands running */
    *chain = (cleat_chain){.queue = chain->queue, .holds_events = chain->holds_events};
    return code;
}
