#include "sort/device/device_sort.h"

#include "base/arithmetic.h"
#include "base/clock.h"
#include "runtime/driver.h"
#include "runtime/event.h"
#include "runtime/pool.h"
#include "runtime/round_trip.h"
#include "sort/device/kernels.h"
#include "sort/device/schedule.h"

/* For launches that usually find nothing to do. */
enum { SPARE_GROUPS_PER_UNIT = 4 };

/* Commands that each wait for the one before, so that order and errors carry through on any queue. */
typedef struct chain {
    cleat_sort_kernels *kernels;
    cleat_sort_tuning tuning;
    size_t units;
    cl_command_queue queue;
    cleat_sort_arguments arguments;
    cl_uint wait_count;
    const cl_event *wait;
    cl_event last;
    cl_int error; /* after the first, nothing more is enqueued */
} chain;

static void extend(chain *commands, cl_int code, cl_event event) {
    commands->error = code;
    if (code != CL_SUCCESS)
        return;
    if (commands->last)
        CL->clReleaseEvent(commands->last);
    commands->last = event;
    commands->wait = &commands->last;
    commands->wait_count = 1;
}

static void launch(chain *commands, cleat_sort_kernel kernel, size_t groups) {
    if (commands->error != CL_SUCCESS)
        return;
    cl_event event = NULL;
    cl_int code = cleat_sort_kernels_launch(commands->kernels, kernel, commands->queue, groups, &commands->arguments,
                                            commands->wait_count, commands->wait, &event);
    extend(commands, code, event);
}

static size_t groups_for(const chain *commands, size_t tasks, unsigned groups_per_unit) {
    return cleat_min(tasks, commands->units * groups_per_unit);
}

static void partition(chain *commands, unsigned level) {
    const cleat_sort_tuning *tuning = &commands->tuning;
    sort_call *call = &commands->arguments.call;
    size_t segments = level == 0 ? 1 : level == 1 ? call->first_bins : cleat_sort_max_segments(call);
    size_t tiles = (size_t)call->count / ((size_t)tuning->partition.items * tuning->item_keys) + segments;
    bool spare = level >= 2;

    call->level = level;
    call->count_groups =
        (sort_u32)groups_for(commands, tiles, spare ? SPARE_GROUPS_PER_UNIT : tuning->count_groups_per_unit);
    launch(commands, SORT_COUNT_KEYS, call->count_groups);
    launch(commands, SORT_PLAN_BINS, groups_for(commands, segments, SPARE_GROUPS_PER_UNIT));
    launch(commands, SORT_SCATTER_KEYS,
           groups_for(commands, tiles, spare ? SPARE_GROUPS_PER_UNIT : tuning->partition.groups_per_unit));
}

static void sort_piece(chain *commands, size_t offset, size_t count) {
    sort_call *call = &commands->arguments.call;
    call->offset = offset;
    call->count = count;
    cleat_sort_schedule(&commands->tuning, call);
    if (call->levels == 0) {
        launch(commands, SORT_SHORT, 1);
        return;
    }
    launch(commands, SORT_SAMPLE_KEYS, 1);
    for (unsigned level = 0; level < call->levels; level++)
        partition(commands, level);
    size_t jobs = count / call->job_keys + 2 * (size_t)call->first_bins;
    launch(commands, SORT_FINISH_JOBS, groups_for(commands, jobs, commands->tuning.tile.groups_per_unit));
    launch(commands, SORT_MERGE_JOBS, groups_for(commands, count / call->job_capacity, SPARE_GROUPS_PER_UNIT));
}

static void merge_pieces(chain *commands, size_t offset, size_t count, size_t key_bytes) {
    sort_call *call = &commands->arguments.call;
    call->offset = offset;
    call->count = count;
    call->level = 0;
    size_t groups =
        groups_for(commands, cleat_divide_up(count, call->job_capacity), commands->tuning.tile.groups_per_unit);
    for (call->run_keys = cleat_sort_piece_keys(&commands->tuning); call->run_keys < count; call->run_keys *= 2) {
        launch(commands, SORT_MERGE_PIECES, groups);
        call->level++;
    }
    if (call->level % 2 && commands->error == CL_SUCCESS) {
        cl_event event = NULL;
        cl_int code = CL->clEnqueueCopyBuffer(commands->queue, commands->arguments.scratch, commands->arguments.keys, 0,
                                              offset * key_bytes, count * key_bytes, 1, &commands->last, &event);
        extend(commands, code, event);
    }
}

cleat_status cleat_device_sort_buffer(cleat_device *device, cl_command_queue queue, cl_mem keys, size_t offset,
                                      cleat_sort_request request, cl_uint wait_count, const cl_event *wait,
                                      cl_event *done) {
    size_t key_bytes = cleat_type_size(request.type);
    chain commands = {.units = device->traits.compute_units, .queue = queue, .wait_count = wait_count, .wait = wait};
    cleat_block *scratch = NULL;
    cleat_block *work = NULL;
    cleat_status status = cleat_sort_kernels_get(device, key_bytes, request.count, &commands.kernels, &commands.tuning);
    if (status != CLEAT_OK)
        return status;

    /* The seed is unpredictable so that no input is slow every time. The result does not depend on it. */
    size_t piece_keys = cleat_sort_piece_keys(&commands.tuning);
    sort_call call = {.coding = cleat_sort_coding(request.type, request.descending),
                      .count = cleat_min(request.count, piece_keys),
                      .seed = (sort_u32)cleat_now_ns()};
    size_t work_bytes = cleat_sort_schedule(&commands.tuning, &call);
    if (work_bytes) {
        status = cleat_pool_take(device->memory, request.count * key_bytes, queue, &scratch);
        if (status == CLEAT_OK)
            status = cleat_pool_take(device->memory, work_bytes, queue, &work);
        if (status != CLEAT_OK)
            goto finish;
    }

    commands.arguments =
        (cleat_sort_arguments){keys, scratch ? scratch->buffer : NULL, work ? work->buffer : NULL, call};
    /* No keys still make one launch, so that `done` follows `wait`. */
    for (size_t start = 0; start == 0 || start < request.count; start += piece_keys)
        sort_piece(&commands, offset + start, cleat_min(piece_keys, request.count - start));
    if (request.count > piece_keys)
        merge_pieces(&commands, offset, request.count, key_bytes);
    if (commands.error == CL_SUCCESS)
        commands.error = CL->clFlush(queue);
    status = cleat_check(commands.error, "enqueue the sort");

finish:
    cleat_pool_give(device->memory, work, commands.last);
    cleat_pool_give(device->memory, scratch, commands.last);
    if (status == CLEAT_OK && done)
        *done = commands.last;
    else if (commands.last)
        CL->clReleaseEvent(commands.last);
    return status;
}

typedef struct uploaded_sort {
    cleat_device *device;
    cleat_sort_request request;
} uploaded_sort;

static cleat_status sort_uploaded(void *context, cl_command_queue queue, cl_mem keys) {
    const uploaded_sort *sort = context;
    cl_event done;
    cleat_status status = cleat_device_sort_buffer(sort->device, queue, keys, 0, sort->request, 0, NULL, &done);
    if (status != CLEAT_OK)
        return status;
    /* A kernel's failure shows only in its event: a read behind it could succeed, and bring back anything. */
    return cleat_check(cleat_settle(&done), "sort on the device");
}

cleat_status cleat_device_sort(cleat_device *device, const cleat_accessor *keys, cleat_sort_request request,
                               unsigned threads) {
    return cleat_round_trip(device, keys, request.count * cleat_type_size(request.type), threads, sort_uploaded,
                            &(uploaded_sort){device, request});
}
