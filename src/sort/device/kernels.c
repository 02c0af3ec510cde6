#include "sort/device/kernels.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "sort/kernels/layout.h"

extern const char cleat_sort_tile_source[];
extern const char cleat_sort_partition_source[];

static const char *const TILE_NAMES[] = {"sample_keys",  "finish_jobs", "merge_jobs",
                                         "merge_pieces", "sort_short",  NULL};
static const char *const PARTITION_NAMES[] = {"aim_level",  "count_keys", "check_order",  "estimate_bins",
                                              "plan_rooms", "plan_bins",  "scatter_keys", NULL};

enum { KEY_WIDTHS = 4 };

/* For keys of 1, 2, 4 and 8 bytes. Kept here, not among the device's shared sets, so that a short sort does not work
 * out its tuning and its options each time. */
typedef struct width {
    pthread_mutex_t lock;
    cleat_sort_kernels kernels;
} width;

static cleat_status create_widths(cleat_device *device, void **state) {
    width *widths = cleat_allocate_zeroed(KEY_WIDTHS, sizeof *widths);
    if (!widths)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for the sort's kernels");
    for (size_t i = 0; i < KEY_WIDTHS; i++) {
        pthread_mutex_init(&widths[i].lock, NULL);
        widths[i].kernels.tuning = cleat_sort_tuning_for(&device->traits, (size_t)1 << i);
    }
    *state = widths;
    return CLEAT_OK;
}

static void destroy_widths(void *state) {
    width *widths = state;
    for (size_t i = 0; i < KEY_WIDTHS; i++) {
        cleat_kernel_set_free(widths[i].kernels.tile);
        cleat_kernel_set_free(widths[i].kernels.partition);
        pthread_mutex_destroy(&widths[i].lock);
    }
    free(widths);
}

static cleat_status build(const cleat_device *device, size_t key_bytes, bool is_tile, cleat_sort_kernels *kernels) {
    cleat_sort_tuning *tuning = &kernels->tuning;
    cleat_program_shape *shape = is_tile ? &tuning->tile : &tuning->partition;
    cleat_kernel_set **set = is_tile ? &kernels->tile : &kernels->partition;
    if (*set)
        return CLEAT_OK;

    char options[256];
    (void)snprintf(options, sizeof options, "-DKEY_BITS=%zu -DITEM_KEYS=%u -DMAX_BINS=%u -DCELLS=%u -DHAS_PTX=%d",
                   8 * key_bytes, tuning->item_keys, tuning->bins, tuning->cells, tuning->warp_ptx);
    cleat_kernel_recipe recipe = {.source = is_tile ? cleat_sort_tile_source : cleat_sort_partition_source,
                                  .options = options,
                                  .names = is_tile ? TILE_NAMES : PARTITION_NAMES,
                                  .buffer_count = SORT_BUFFERS,
                                  .call_bytes = sizeof(sort_call),
                                  .items = shape->items,
                                  .registers = shape->registers,
                                  .probe = tuning->warp_ptx};
    cleat_status status = cleat_kernel_set_build(device, &recipe, set);
    if (status == CLEAT_OK)
        shape->items = cleat_kernel_set_items(*set);
    return status;
}

cleat_status cleat_sort_kernels_get(cleat_device *device, size_t key_bytes, size_t count, cleat_sort_kernels *kernels) {
    static const cleat_module MODULE = {create_widths, destroy_widths};
    void *widths;
    cleat_status status = cleat_device_module(device, &MODULE, &widths);
    if (status != CLEAT_OK)
        return status;
    width *built = (width *)widths + __builtin_ctz((unsigned)key_bytes);

    pthread_mutex_lock(&built->lock);
    status = build(device, key_bytes, true, &built->kernels);
    if (status == CLEAT_OK && count > (size_t)built->kernels.tuning.tile.items * SORT_BLOCK_KEYS)
        status = build(device, key_bytes, false, &built->kernels);
    *kernels = built->kernels;
    pthread_mutex_unlock(&built->lock);
    return status;
}
