#include "sort/device/device_sort.h"

#include "base/arithmetic.h"
#include "base/clock.h"
#include "runtime/pool.h"
#include "sort/device/call.h"
#include "sort/device/kernels.h"
#include "sort/device/schedule.h"

/* For launches that usually find nothing to do. */
enum { SPARE_GROUPS_PER_UNIT = 6 };

typedef struct sorter {
    cleat_sort_kernels kernels;
    size_t units;
    cleat_chain *chain;
    cl_mem buffers[SORT_BUFFERS];
    sort_call call;
} sorter;

static void launch(sorter *sort, cleat_kernel_set *set, unsigned kernel, size_t groups) {
    cleat_chain_launch(sort->chain, set, kernel, groups, sort->buffers, &sort->call);
}

static size_t groups_for(const sorter *sort, size_t tasks, unsigned groups_per_unit) {
    return cleat_min(tasks, sort->units * groups_per_unit);
}

static void partition(sorter *sort, unsigned level) {
    const cleat_sort_tuning *tuning = &sort->kernels.tuning;
    cleat_kernel_set *set = sort->kernels.partition;
    sort_call *call = &sort->call;
    size_t segments = level == 0 ? 1 : level == 1 ? call->first_bins : cleat_sort_max_segments(call);
    size_t segment_groups = groups_for(sort, segments, SPARE_GROUPS_PER_UNIT);
    size_t tiles = call->first_tiles + segments;
    size_t spare_groups = groups_for(sort, tiles, SPARE_GROUPS_PER_UNIT);
    size_t scatter_groups = level >= 2 ? spare_groups : groups_for(sort, tiles, tuning->partition.groups_per_unit);

    call->level = level;
    call->count_groups = (sort_u32)(level >= 2 ? spare_groups : groups_for(sort, tiles, tuning->count_groups_per_unit));
    if (level > 0)
        launch(sort, set, SORT_AIM_LEVEL, segment_groups);
    if (level == 0 && call->stride) {
        launch(sort, set, SORT_CHECK_ORDER, spare_groups);
        launch(sort, set, SORT_ESTIMATE_BINS, spare_groups);
        launch(sort, set, SORT_PLAN_ROOMS, 1);
        call->on_trial = true;
        launch(sort, set, SORT_SCATTER_KEYS, scatter_groups);
        call->on_trial = false;
        scatter_groups = spare_groups;
    } else {
        launch(sort, set, SORT_COUNT_KEYS, call->count_groups);
    }
    launch(sort, set, SORT_PLAN_BINS, segment_groups);
    launch(sort, set, SORT_SCATTER_KEYS, scatter_groups);
}

static void sort_piece(sorter *sort, size_t offset, size_t count) {
    const cleat_sort_tuning *tuning = &sort->kernels.tuning;
    cleat_kernel_set *set = sort->kernels.tile;
    sort_call *call = &sort->call;
    call->offset = offset;
    call->count = count;
    cleat_sort_schedule(tuning, call);
    if (call->levels == 0) {
        launch(sort, set, SORT_SHORT, 1);
        return;
    }
    launch(sort, set, SORT_SAMPLE_KEYS, 1);
    for (unsigned level = 0; level < call->levels; level++)
        partition(sort, level);
    size_t jobs = count / call->job_keys + 2 * (size_t)call->first_bins;
    launch(sort, set, SORT_FINISH_JOBS, groups_for(sort, jobs, tuning->tile.groups_per_unit));
    launch(sort, set, SORT_MERGE_JOBS, groups_for(sort, count / call->job_capacity, SPARE_GROUPS_PER_UNIT));
}

static void merge_pieces(sorter *sort, size_t offset, size_t count, size_t key_bytes) {
    const cleat_sort_tuning *tuning = &sort->kernels.tuning;
    sort_call *call = &sort->call;
    call->offset = offset;
    call->count = count;
    call->level = 0;
    size_t groups = groups_for(sort, cleat_divide_up(count, (size_t)call->job_capacity * SORT_SEARCHED_TILES),
                               tuning->tile.groups_per_unit);
    for (call->run_keys = cleat_sort_piece_keys(tuning); call->run_keys < count; call->run_keys *= 2) {
        launch(sort, sort->kernels.tile, SORT_MERGE_PIECES, groups);
        call->level++;
    }
    if (call->level % 2)
        cleat_copy_back(sort->chain, sort->buffers[SORT_SCRATCH], sort->buffers[SORT_KEYS], offset * key_bytes,
                        count * key_bytes);
}

static void enqueue(sorter *sort, size_t offset, size_t count, size_t key_bytes) {
    size_t piece_keys = cleat_sort_piece_keys(&sort->kernels.tuning);
    /* No keys still make one launch, so that `done` follows `wait`. */
    for (size_t start = 0; start == 0 || start < count; start += piece_keys)
        sort_piece(sort, offset + start, cleat_min(piece_keys, count - start));
    if (count > piece_keys)
        merge_pieces(sort, offset, count, key_bytes);
}

/* With as much of the slack as the limit leaves beside the work lists. A request that is refused empties the pool. */
static cleat_status take_scratch(sorter *sort, cleat_pool *pool, size_t count, size_t key_bytes, size_t work_bytes,
                                 cleat_block **scratch) {
    size_t most_keys = (cleat_pool_limit(pool) - cleat_min(work_bytes, cleat_pool_limit(pool))) / key_bytes;
    size_t slack_keys = cleat_min(sort->call.slack_keys, most_keys - cleat_min(count, most_keys));
    sort->call.slack_keys = (sort_u32)slack_keys;
    if (slack_keys && cleat_pool_take(pool, (count + slack_keys) * key_bytes, sort->chain->queue, scratch) == CLEAT_OK)
        return CLEAT_OK;
    sort->call.slack_keys = 0;
    return cleat_pool_take(pool, count * key_bytes, sort->chain->queue, scratch);
}

cleat_status cleat_device_sort(cleat_device *device, cleat_chain *chain, cl_mem keys, size_t offset,
                               cleat_sort_request request) {
    size_t key_bytes = cleat_type_size(request.type);
    /* The seed is unpredictable so that no input is slow every time. The result does not depend on it. */
    sorter sort = {
        .units = device->traits.compute_units,
        .chain = chain,
        .call = {.coding = cleat_sort_coding(request.type, request.descending), .seed = (sort_u32)cleat_now_ns()}};
    cleat_status status = cleat_sort_kernels_get(device, key_bytes, request.count, &sort.kernels);
    if (status != CLEAT_OK)
        return status;

    sort.call.count = cleat_min(request.count, cleat_sort_piece_keys(&sort.kernels.tuning));
    sort.call.slack_keys = (sort_u32)cleat_sort_slack_keys(&sort.kernels.tuning, (size_t)sort.call.count, key_bytes);
    size_t work_bytes = cleat_sort_schedule(&sort.kernels.tuning, &sort.call);
    cleat_block *scratch = NULL;
    cleat_block *work = NULL;
    if (work_bytes)
        status = cleat_pool_take(device->memory, work_bytes, chain->queue, &work);
    if (work_bytes && status == CLEAT_OK)
        status = take_scratch(&sort, device->memory, request.count, key_bytes, work->bytes, &scratch);
    if (status == CLEAT_OK) {
        sort.buffers[SORT_KEYS] = keys;
        sort.buffers[SORT_SCRATCH] = scratch ? scratch->buffer : NULL;
        sort.buffers[SORT_WORK] = work ? work->buffer : NULL;
        enqueue(&sort, offset, request.count, key_bytes);
    }

    cleat_pool_give(device->memory, work, chain->last);
    cleat_pool_give(device->memory, scratch, chain->last);
    return status;
}
