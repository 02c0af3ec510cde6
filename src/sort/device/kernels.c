#include "sort/device/kernels.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "runtime/driver.h"
#include "runtime/program.h"

extern const char cleat_sort_tile_source[];
extern const char cleat_sort_partition_source[];

static const char *const NAMES[SORT_KERNELS] = {"sample_keys", "finish_jobs", "merge_jobs", "merge_pieces",
                                                "sort_short",  "count_keys",  "plan_bins",  "scatter_keys"};

typedef struct program {
    const char *source;
    cleat_sort_kernel first, end;
} program;

static const program TILE = {cleat_sort_tile_source, SORT_SAMPLE_KEYS, SORT_COUNT_KEYS};
static const program PARTITION = {cleat_sort_partition_source, SORT_COUNT_KEYS, SORT_KERNELS};

struct cleat_sort_kernels {
    pthread_mutex_t building;
    pthread_mutex_t launching; /* arguments are part of a kernel's state */
    size_t key_bytes;
    cleat_sort_tuning tuning;
    cl_kernel kernels[SORT_KERNELS];
};

enum { KEY_WIDTHS = 4 };

static void release(cleat_sort_kernels *set, cleat_sort_kernel first, cleat_sort_kernel end) {
    for (cleat_sort_kernel kernel = first; kernel < end; kernel++) {
        if (set->kernels[kernel])
            CL->clReleaseKernel(set->kernels[kernel]);
        set->kernels[kernel] = NULL;
    }
}

static cleat_status create_sets(cleat_device *device, void **state) {
    cleat_sort_kernels *sets = cleat_allocate_zeroed(KEY_WIDTHS, sizeof *sets);
    if (!sets)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for the sort's kernels");
    for (size_t i = 0; i < KEY_WIDTHS; i++) {
        pthread_mutex_init(&sets[i].building, NULL);
        pthread_mutex_init(&sets[i].launching, NULL);
        sets[i].key_bytes = (size_t)1 << i;
        sets[i].tuning = cleat_sort_tuning_for(&device->traits, sets[i].key_bytes);
    }
    *state = sets;
    return CLEAT_OK;
}

static void destroy_sets(void *state) {
    cleat_sort_kernels *sets = state;
    for (size_t i = 0; i < KEY_WIDTHS; i++) {
        release(&sets[i], 0, SORT_KERNELS);
        pthread_mutex_destroy(&sets[i].building);
        pthread_mutex_destroy(&sets[i].launching);
    }
    free(sets);
}

static cleat_program_shape *shape_of(cleat_sort_kernels *set, cleat_sort_kernel kernel) {
    return kernel < PARTITION.first ? &set->tuning.tile : &set->tuning.partition;
}

cl_int cleat_sort_kernels_launch(cleat_sort_kernels *kernels, cleat_sort_kernel kernel, cl_command_queue queue,
                                 size_t groups, const cleat_sort_arguments *arguments, cl_uint wait_count,
                                 const cl_event *wait, cl_event *done) {
    cl_kernel handle = kernels->kernels[kernel];
    size_t items = shape_of(kernels, kernel)->items;
    size_t all_items = groups * items;
    const cl_mem buffers[] = {arguments->keys, arguments->scratch, arguments->work};

    pthread_mutex_lock(&kernels->launching);
    cl_int code = CL->clSetKernelArg(handle, 3, sizeof arguments->call, &arguments->call);
    for (cl_uint i = 0; i < 3 && code == CL_SUCCESS; i++)
        code = CL->clSetKernelArg(handle, i, sizeof(cl_mem), &buffers[i]);
    if (code == CL_SUCCESS)
        code = CL->clEnqueueNDRangeKernel(queue, handle, 1, NULL, &all_items, &items, wait_count, wait, done);
    pthread_mutex_unlock(&kernels->launching);
    return code;
}

static cleat_status check_fit(cleat_sort_kernels *set, const cleat_device *device, cleat_sort_kernel kernel,
                              bool *fits) {
    size_t items = 0;
    cl_ulong local_bytes = 0;
    cl_kernel handle = set->kernels[kernel];
    cl_int code =
        CL->clGetKernelWorkGroupInfo(handle, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof items, &items, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetKernelWorkGroupInfo(handle, device->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                            &local_bytes, NULL);
    *fits = items >= shape_of(set, kernel)->items;
    if (code == CL_SUCCESS && !*fits && set->tuning.probe)
        *fits = cleat_sort_kernels_launch(set, kernel, device->own_queue, 1, &(cleat_sort_arguments){0}, 0, NULL,
                                          NULL) == CL_SUCCESS;
    *fits = *fits && local_bytes <= device->traits.local_bytes;
    return cleat_check(code, "ask a kernel for its limits");
}

static cleat_status build_once(cleat_sort_kernels *set, const cleat_device *device, const program *which, bool *fits) {
    const cleat_sort_tuning *tuning = &set->tuning;
    const cleat_program_shape *shape = shape_of(set, which->first);
    char options[512];
    int length = snprintf(options, sizeof options,
                          "-DKEY_BITS=%zu -DGROUP_ITEMS=%u -DITEM_KEYS=%u -DMAX_BINS=%u -DCELLS=%u -DWARP_PTX=%d",
                          8 * set->key_bytes, shape->items, which == &TILE ? 0 : tuning->item_keys, tuning->bins,
                          tuning->cells, tuning->warp_ptx && shape->items >= 32);
    if (shape->registers)
        (void)snprintf(options + length, sizeof options - (size_t)length, " -cl-nv-maxrregcount=%u", shape->registers);

    cl_program built = NULL;
    cleat_status status = cleat_program_build_cached(device->context, device->id, which->source, options, &built);
    *fits = true;
    for (cleat_sort_kernel kernel = which->first; kernel < which->end && status == CLEAT_OK && *fits; kernel++) {
        cl_int code;
        set->kernels[kernel] = CL->clCreateKernel(built, NAMES[kernel], &code);
        status = cleat_check(code, "create a kernel of the sort");
        if (status == CLEAT_OK)
            status = check_fit(set, device, kernel, fits);
    }
    if (built)
        CL->clReleaseProgram(built);
    if (status != CLEAT_OK || !*fits)
        release(set, which->first, which->end);
    return status;
}

/* A compiled kernel may allow less than its device does, so groups halve until every kernel fits. */
static cleat_status build(cleat_sort_kernels *set, const cleat_device *device, const program *which) {
    cleat_program_shape *shape = shape_of(set, which->first);
    while (!set->kernels[which->first]) {
        bool fits;
        cleat_status status = build_once(set, device, which, &fits);
        if (status != CLEAT_OK)
            return status;
        cleat_log("%s for %zu-byte keys %s in groups of %u", NAMES[which->first], set->key_bytes,
                  fits ? "runs" : "does not fit", shape->items);
        if (!fits && shape->items == 1)
            return cleat_fail(CLEAT_ERROR_UNSUPPORTED, "%s has too little local memory for the sort: %llu bytes",
                              device->traits.name, (unsigned long long)device->traits.local_bytes);
        if (!fits)
            shape->items /= 2;
    }
    return CLEAT_OK;
}

cleat_status cleat_sort_kernels_get(cleat_device *device, size_t key_bytes, size_t count, cleat_sort_kernels **kernels,
                                    cleat_sort_tuning *tuning) {
    static const cleat_module MODULE = {create_sets, destroy_sets};
    void *sets;
    cleat_status status = cleat_device_module(device, &MODULE, &sets);
    if (status != CLEAT_OK)
        return status;
    cleat_sort_kernels *set = (cleat_sort_kernels *)sets + __builtin_ctz((unsigned)key_bytes);

    pthread_mutex_lock(&set->building);
    status = build(set, device, &TILE);
    if (status == CLEAT_OK && count > (size_t)set->tuning.tile.items * SORT_BLOCK_KEYS)
        status = build(set, device, &PARTITION);
    *tuning = set->tuning;
    pthread_mutex_unlock(&set->building);
    *kernels = set;
    return status;
}
