#include "sort/segments/device_segments.h"

#include <stdio.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/tuning.h"
#include "runtime/pool.h"
#include "sort/device/call.h"
#include "sort/segments/kernels/segments_layout.h"

extern const char cleat_sort_segments_source[];

enum { CLEAR_PLAN, PLAN_SEGMENTS, SORT_JOBS, SORT_PIECES, MERGE_PIECES };
enum { KEYS, SCRATCH, OFFSETS, VERDICT, WORK, BUFFERS };

typedef struct segments_tuning {
    unsigned items;
    unsigned registers;     /* a cap for NVIDIA's compiler, or 0 */
    unsigned shuffle_items; /* see sort_jobs.cl */
    unsigned sort_groups_per_unit, merge_groups_per_unit;
    bool warp_ptx; /* NVIDIA's, whose groups may also wait for each other, and whose driver needs a probe */
} segments_tuning;

/* The first row that fits is used. */
static const struct {
    cl_uint vendor_id;
    unsigned least_architecture;
    segments_tuning narrow, wide; /* for keys of up to 32 bits, and of 64 */
} ROWS[] = {
    {CLEAT_VENDOR_NVIDIA, 80, {256, 48, 32, 64, 5, true}, {256, 64, 8, 64, 4, true}},
    {CLEAT_VENDOR_ANY, 0, {256, 0, 1, 32, 8, false}, {128, 0, 1, 32, 8, false}},
};

typedef struct sorter {
    segments_tuning tuning;
    cleat_kernel_set *kernels;
    size_t units;
    cleat_chain *chain;
    cl_mem buffers[BUFFERS];
    segments_call call;
} sorter;

static segments_tuning tuning_for(const cleat_traits *device, size_t key_bytes) {
    size_t row = 0;
    while (!cleat_traits_fit(device, ROWS[row].vendor_id, ROWS[row].least_architecture))
        row++;
    segments_tuning tuning = key_bytes == 8 ? ROWS[row].wide : ROWS[row].narrow;
    cleat_tune_power("segments.items", &tuning.items, 1, 1024);
    cleat_tune("segments.registers", &tuning.registers, 0, 255);
    cleat_tune_power("segments.shuffle_items", &tuning.shuffle_items, 1, 32);
    cleat_tune("segments.sort_groups_per_unit", &tuning.sort_groups_per_unit, 1, 4096);
    cleat_tune("segments.merge_groups_per_unit", &tuning.merge_groups_per_unit, 1, 4096);
    /* Some compilers fail outright on too much local memory. An item has a padded block, a home and a share of a scan.
     */
    size_t held_bytes = cleat_max(key_bytes, 4);
    size_t item_bytes = SORT_BLOCK_KEYS * held_bytes * 9 / 8 + 17 + (tuning.warp_ptx ? 0 : 5 + 2 * held_bytes);
    while (tuning.items > 1 && (tuning.items + 3) * item_bytes > device->local_bytes)
        tuning.items /= 2;
    return tuning;
}

static cleat_status build(sorter *sort, cleat_device *device, size_t key_bytes) {
    static const char *const NAMES[] = {"clear_plan",  "plan_segments", "sort_jobs",
                                        "sort_pieces", "merge_pieces",  NULL};
    const segments_tuning *tuning = &sort->tuning;
    char options[256];
    (void)snprintf(options, sizeof options, "-DKEY_BITS=%zu -DSHUFFLE_ITEMS=%u -DHAS_PTX=%d", 8 * key_bytes,
                   tuning->shuffle_items, tuning->warp_ptx);
    cleat_kernel_recipe recipe = {.source = cleat_sort_segments_source,
                                  .options = options,
                                  .names = NAMES,
                                  .buffer_count = BUFFERS,
                                  .call_bytes = sizeof(segments_call),
                                  .items = tuning->items,
                                  .registers = tuning->registers,
                                  .probe = tuning->warp_ptx};
    return cleat_kernel_set_shared(device, &recipe, &sort->kernels);
}

static size_t tile_keys(const sorter *sort) {
    return (size_t)cleat_kernel_set_items(sort->kernels) * SORT_BLOCK_KEYS;
}

/* The host reads nothing back, so each list has room for the most that good offsets can put in it. */
static cleat_status lay_out_lists(sorter *sort, cleat_segments_request request, size_t *work_bytes) {
    size_t items = cleat_kernel_set_items(sort->kernels);
    size_t count = request.keys.count, segments = request.segments;
    size_t tiles = count / tile_keys(sort);
    size_t batches = cleat_divide_up(segments, items * SEGMENTS_PER_ITEM);
    /* Padding adds less than a segment's length. A batch's last job of each class may not be full. */
    size_t classes = (size_t)__builtin_ctzll(items);
    size_t jobs = cleat_min(segments, 2 * (tiles + 1) + batches * classes);
    size_t pieces = request.longest > tile_keys(sort) / 2 ? tiles + cleat_min(2 * tiles + 1, segments) : 0;
    if (cleat_max(jobs + pieces, batches) > INT32_MAX)
        return cleat_fail(CLEAT_ERROR_UNSUPPORTED, "%zu keys in %zu segments are too many for work-groups of %zu items",
                          count, segments, items);

    segments_call *call = &sort->call;
    call->batches = (sort_u32)batches;
    call->job_capacity = (sort_u32)jobs;
    call->piece_capacity = (sort_u32)pieces;
    call->jobs_at = cleat_list_bytes(1, sizeof(segments_state));
    call->pieces_at = call->jobs_at + cleat_list_bytes(jobs, sizeof(segments_job));
    call->spans_at = call->pieces_at + cleat_list_bytes(pieces, sizeof(segments_piece));
    *work_bytes = (size_t)call->spans_at + segments * sizeof(segments_span);
    return CLEAT_OK;
}

static void launch(sorter *sort, unsigned kernel, size_t groups) {
    cleat_chain_launch(sort->chain, sort->kernels, kernel, cleat_max(groups, 1), sort->buffers, &sort->call);
}

/* A launch that finds nothing to do ends at once. */
static void launch_all(sorter *sort, size_t longest) {
    segments_call *call = &sort->call;
    size_t sorting_groups = sort->units * sort->tuning.sort_groups_per_unit;
    size_t merging_groups = sort->units * sort->tuning.merge_groups_per_unit;
    size_t tiny_groups = (size_t)call->batches * SEGMENTS_PER_ITEM;
    launch(sort, CLEAR_PLAN, 1);
    launch(sort, PLAN_SEGMENTS, call->batches);
    launch(sort, SORT_JOBS, cleat_min(cleat_max(call->job_capacity, tiny_groups), sorting_groups));
    if (call->piece_capacity)
        launch(sort, SORT_PIECES, cleat_min(call->piece_capacity, merging_groups));
    /* As WARP_PTX is for the kernels. */
    bool merges_in_one_launch = sort->tuning.warp_ptx && cleat_kernel_set_items(sort->kernels) >= 32;
    for (; tile_keys(sort) << call->pass < longest && !(call->pass && merges_in_one_launch); call->pass++)
        launch(sort, MERGE_PIECES, cleat_min(call->piece_capacity, merging_groups));
}

cleat_status cleat_device_segments(cleat_device *device, cleat_chain *chain, cleat_segments_buffers buffers,
                                   cleat_segments_request request) {
    size_t key_bytes = cleat_type_size(request.keys.type), work_bytes = 0;
    sorter sort = {.tuning = tuning_for(&device->traits, key_bytes),
                   .units = device->traits.compute_units,
                   .chain = chain,
                   .buffers = {[KEYS] = buffers.keys, [OFFSETS] = buffers.offsets, [VERDICT] = buffers.verdict},
                   .call = {.coding = cleat_sort_coding(request.keys.type, request.keys.descending),
                            .key_offset = buffers.key_offset,
                            .count = request.keys.count,
                            .offsets_offset = buffers.offsets_offset,
                            .segments = request.segments,
                            .offset_bytes = (sort_u32)cleat_type_size(request.offset_type),
                            .offsets_are_signed = request.offset_type == CLEAT_I32,
                            .gives_verdict = buffers.verdict != NULL}};
    cleat_block *work = NULL, *scratch = NULL;
    cleat_status status = build(&sort, device, key_bytes);
    if (status == CLEAT_OK)
        status = lay_out_lists(&sort, request, &work_bytes);
    if (status == CLEAT_OK && request.longest > tile_keys(&sort))
        status = cleat_pool_take(device->memory, request.keys.count * key_bytes, chain->queue, &scratch);
    if (status == CLEAT_OK)
        status = cleat_pool_take(device->memory, work_bytes, chain->queue, &work);
    if (status == CLEAT_OK) {
        sort.buffers[SCRATCH] = scratch ? scratch->buffer : NULL;
        sort.buffers[WORK] = work->buffer;
        launch_all(&sort, request.longest);
    }
    cleat_pool_give(device->memory, work, chain->last);
    cleat_pool_give(device->memory, scratch, chain->last);
    return status;
}
