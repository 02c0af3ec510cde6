#include <cleat/kernel.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cleat/program.h>

#include "base/memory.h"
#include "runtime/driver.h"
#include "runtime/fork_guard.h"
#include "runtime/programs/argument_table.h"
#include "runtime/programs/parameter.h"
#include "runtime/require.h"
#include "runtime/retire.h"

enum { MAX_AXES = 3, RENAMED_BYTES = 128 };

/* It holds its own references, so it does not matter whether it or its engine is closed first. */
struct cleat_kernel {
    char *name;
    cl_kernel kernel;
    cl_context context;
    cl_command_queue queue;
    bool queue_in_order;
    size_t required_group[MAX_AXES]; /* zeros if there is none */
    cl_ulong free_local_bytes;       /* what the kernel's own variables leave for its arguments */

    char *table; /* the parameters' strings lie in this */
    cleat_parameter *parameters;
    cl_uint parameter_count;

    pthread_mutex_t lock; /* held from a launch's first argument until it is enqueued */
};

static cleat_status no_such_kernel(cl_program program, const char *name) {
    size_t bytes = 0;
    CL->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &bytes);
    char *names = cleat_allocate_zeroed(bytes + 1, 1);
    if (names && bytes)
        CL->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, bytes, names, NULL);
    cleat_set_error(CL_INVALID_KERNEL_NAME, "the source has no kernel \"%s\"; it has %s", name,
                    names && *names ? names : "none");
    free(names);
    return CLEAT_ERROR_ARGUMENT;
}

static cleat_status take_from(cleat_kernel *kernel, cl_program program, const cleat_device *device) {
    cl_int code;
    kernel->kernel = CL->clCreateKernel(program, kernel->name, &code);
    char renamed[RENAMED_BYTES];
    (void)snprintf(renamed, sizeof renamed, CLEAT_RENAMED_PREFIX "%s", kernel->name);
    bool is_renamed = code == CL_INVALID_KERNEL_NAME;
    if (is_renamed)
        kernel->kernel = CL->clCreateKernel(program, renamed, &code);
    if (code == CL_INVALID_KERNEL_NAME)
        return no_such_kernel(program, kernel->name);
    cl_ulong local_bytes = 0;
    if (code == CL_SUCCESS)
        code = CL->clGetKernelInfo(kernel->kernel, CL_KERNEL_NUM_ARGS, sizeof(cl_uint), &kernel->parameter_count, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetKernelWorkGroupInfo(kernel->kernel, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                            sizeof kernel->required_group, kernel->required_group, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetKernelWorkGroupInfo(kernel->kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                            &local_bytes, NULL);
    if (code == CL_SUCCESS && (code = CL->clRetainCommandQueue(device->queue)) == CL_SUCCESS)
        kernel->queue = device->queue;
    if (code != CL_SUCCESS)
        return cleat_check(code, "create a kernel");
    if (local_bytes > device->traits.local_bytes)
        return cleat_fail(CLEAT_ERROR_UNSUPPORTED, "kernel %s needs %llu bytes of local memory, and %s has %llu",
                          kernel->name, (unsigned long long)local_bytes, device->traits.name,
                          (unsigned long long)device->traits.local_bytes);
    kernel->free_local_bytes = device->traits.local_bytes - local_bytes;
    kernel->context = device->context;
    kernel->queue_in_order = device->queue_in_order;
    if (!(kernel->parameters = cleat_allocate_zeroed(kernel->parameter_count, sizeof *kernel->parameters)))
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for a kernel");
    cleat_parameters_parse(kernel->table, is_renamed ? renamed : kernel->name, kernel->parameters,
                           kernel->parameter_count);
    return CLEAT_OK;
}

cleat_status cleat_kernel_build(cleat_engine *engine, const char *source, const char *name, const char *options,
                                cleat_kernel **kernel) {
    if (!kernel)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "kernel is NULL, so there is nowhere to put the result");
    *kernel = NULL;
    if (!source || !name)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%s is NULL", source ? "name" : "source");
    cleat_device *device = NULL;
    cleat_status status = cleat_require_device(engine, 0, NULL, &device);
    if (status != CLEAT_OK)
        return status;
    cleat_kernel *fresh = cleat_allocate_zeroed(1, sizeof *fresh);
    if (!fresh || !(fresh->name = cleat_copy_string(name))) {
        free(fresh);
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for a kernel");
    }
    pthread_mutex_init(&fresh->lock, NULL);

    cl_program program;
    status = cleat_program_build(device->context, 1, &device->id, source, options, &program, &fresh->table);
    if (status == CLEAT_OK) {
        status = take_from(fresh, program, device);
        CL->clReleaseProgram(program);
    }
    if (status == CLEAT_OK)
        *kernel = fresh;
    else
        cleat_kernel_close(fresh);
    return status;
}

void cleat_kernel_close(cleat_kernel *kernel) {
    if (!kernel)
        return;
    if (!cleat_driver_is_orphaned()) {
        cleat_retire_kernels(kernel->queue, &kernel->kernel, 1);
        if (kernel->queue)
            CL->clReleaseCommandQueue(kernel->queue);
        pthread_mutex_destroy(&kernel->lock);
    }
    free(kernel->parameters);
    free(kernel->table);
    free(kernel->name);
    free(kernel);
}

/* Puts the kernel and the argument in front of this thread's message. */
static cleat_status blame(const cleat_kernel *kernel, size_t index, cleat_status status) {
    const cleat_parameter *parameter = &kernel->parameters[index];
    if (parameter->type)
        cleat_set_error(cleat_last_driver_error(), "kernel %s, argument %zu (%s %s): %s", kernel->name, index,
                        parameter->type, parameter->name, cleat_last_error());
    else
        cleat_set_error(cleat_last_driver_error(), "kernel %s, argument %zu: %s", kernel->name, index,
                        cleat_last_error());
    return status;
}

static cleat_status check_args(const cleat_kernel *kernel, const cleat_arg *args, size_t count) {
    if (count != kernel->parameter_count)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "kernel %s takes %u argument%s, and got %zu", kernel->name,
                          kernel->parameter_count, kernel->parameter_count == 1 ? "" : "s", count);
    if (count && !args)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "args is NULL, with a count of %zu", count);
    unsigned long long room = kernel->free_local_bytes;
    for (size_t i = 0; i < count; i++) {
        cleat_status status = cleat_parameter_check(&kernel->parameters[i], &args[i], kernel->context);
        size_t local_bytes = args[i].kind == CLEAT_ARG_LOCAL ? args[i].bytes : 0;
        /* PoCL ends the process for this. */
        if (status == CLEAT_OK && local_bytes > room)
            status = cleat_fail(CLEAT_ERROR_ARGUMENT, "got %zu bytes of local memory, and the device has %llu left",
                                local_bytes, room);
        if (status != CLEAT_OK)
            return blame(kernel, i, status);
        room -= local_bytes;
    }
    return CLEAT_OK;
}

/* Gives the range the kernel's required group if it names none, and counts its items. */
static cleat_status complete_range(const cleat_kernel *kernel, cleat_range *range, size_t *items) {
    if (range->axes < 1 || range->axes > MAX_AXES)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "kernel %s: a range has 1 to 3 axes, not %u", kernel->name,
                          range->axes);
    bool has_group = false;
    for (unsigned axis = 0; axis < range->axes; axis++)
        has_group |= range->group[axis] != 0;
    if (!has_group)
        memcpy(range->group, kernel->required_group, sizeof range->group);
    has_group |= kernel->required_group[0] != 0;

    *items = 1;
    for (unsigned axis = 0; axis < range->axes; axis++) {
        size_t along = range->items[axis], group = range->group[axis];
        if (has_group && (group == 0 || along % group))
            return cleat_fail(CLEAT_ERROR_ARGUMENT, "kernel %s: groups of %zu do not divide the %zu items of axis %u",
                              kernel->name, group, along, axis);
        if (__builtin_mul_overflow(*items, along, items) || *items > PTRDIFF_MAX)
            return cleat_fail(CLEAT_ERROR_ARGUMENT, "kernel %s: the range has more items than can be counted",
                              kernel->name);
    }
    return CLEAT_OK;
}

static cleat_status enqueue(const cleat_kernel *kernel, const cleat_range *range, const cleat_arg *args) {
    for (cl_uint i = 0; i < kernel->parameter_count; i++) {
        bool is_inline = args[i].kind == CLEAT_ARG_BUFFER || args[i].kind == CLEAT_ARG_NUMBER;
        cl_int code =
            CL->clSetKernelArg(kernel->kernel, i, args[i].bytes, is_inline ? &args[i].value : args[i].value.address);
        if (code != CL_SUCCESS)
            return blame(kernel, i, cleat_check(code, "set it"));
    }
    cl_int code = kernel->queue_in_order ? CL_SUCCESS : CL->clEnqueueBarrierWithWaitList(kernel->queue, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code = CL->clEnqueueNDRangeKernel(kernel->queue, kernel->kernel, range->axes, NULL, range->items,
                                          range->group[0] ? range->group : NULL, 0, NULL, NULL);
    cleat_status status = cleat_check(code == CL_SUCCESS ? CL->clFlush(kernel->queue) : code, "launch it");
    if (status != CLEAT_OK)
        cleat_set_error(cleat_last_driver_error(), "kernel %s: %s", kernel->name, cleat_last_error());
    return status;
}

cleat_status cleat_launch(cleat_kernel *kernel, cleat_range range, const cleat_arg *args, size_t count) {
    if (!kernel)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "kernel is NULL");
    size_t items = 0;
    cleat_status status = cleat_driver_claim();
    if (status == CLEAT_OK)
        status = check_args(kernel, args, count);
    if (status == CLEAT_OK)
        status = complete_range(kernel, &range, &items);
    if (status != CLEAT_OK || items == 0)
        return status;
    pthread_mutex_lock(&kernel->lock);
    status = enqueue(kernel, &range, args);
    pthread_mutex_unlock(&kernel->lock);
    return status;
}
