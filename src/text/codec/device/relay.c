/* Runs in host memory go through a device in pieces. While one piece is worked on and its output comes back, the next
 * goes up on a second queue, so the bus is busy both ways. */
#include "base/arithmetic.h"
#include "base/error.h"
#include "base/threads.h"
#include "runtime/buffer.h"
#include "runtime/driver.h"
#include "runtime/pool.h"
#include "text/codec/device/job.h"

typedef struct piece {
    size_t first, count; /* of the run's blocks */
    cleat_block *input;
    cleat_failure outcome;
} piece;

/* One of the two runs is NULL. */
typedef struct relay {
    cleat_device *device;
    const cleat_pack_run *pack;
    const cleat_unpack_run *unpack;
    unsigned threads;
    size_t blocks, piece_blocks;

    cl_command_queue upload_queue;
    piece current, next;
    cleat_block *output;
    size_t done_blocks, written;
    bool is_damaged;
} relay;

static cleat_pack_run part_to_pack(const relay *all, const piece *part) {
    const cleat_pack_run *run = all->pack;
    size_t start = part->first * CLEAT_BLOCK_BYTES;
    return (cleat_pack_run){.dictionary = run->dictionary,
                            .data = run->data + start,
                            .bytes = cleat_min(run->bytes - start, part->count * CLEAT_BLOCK_BYTES),
                            .first_number = run->first_number + part->first};
}

static cleat_unpack_run part_to_unpack(const relay *all, const piece *part) {
    const cleat_unpack_run *run = all->unpack;
    const cleat_record *blocks = run->blocks + part->first;
    return (cleat_unpack_run){run->dictionary, blocks, part->count,
                              run->packed + (blocks->offset - run->blocks->offset),
                              run->to + part->first * CLEAT_BLOCK_BYTES};
}

static cleat_transfer transfer_of(const relay *all, cl_command_queue queue, const cleat_block *block, size_t bytes) {
    return (cleat_transfer){all->device, queue, block->buffer, .bytes = bytes, .threads = all->threads};
}

static cleat_status upload(const relay *all, const piece *part) {
    if (all->pack) {
        cleat_pack_run run = part_to_pack(all, part);
        return cleat_upload_memory(transfer_of(all, all->upload_queue, part->input, run.bytes), run.data);
    }
    cleat_unpack_run run = part_to_unpack(all, part);
    return cleat_upload_memory(transfer_of(all, all->upload_queue, part->input, cleat_run_packed_bytes(&run)),
                               run.packed);
}

static cleat_status pack_piece(relay *all, cleat_route route) {
    cleat_pack_run run = part_to_pack(all, &all->current);
    size_t bytes;
    cleat_status status = cleat_device_pack_resident(&run, route, all->output->bytes, NULL, &bytes);
    if (status == CLEAT_OK)
        status = cleat_download_memory(transfer_of(all, all->device->own_queue, all->output, bytes),
                                       all->pack->to + all->written);
    if (status == CLEAT_OK) {
        all->written += bytes;
        all->done_blocks += all->current.count;
    }
    return status;
}

static cleat_status unpack_piece(relay *all, cleat_route route) {
    cleat_unpack_run run = part_to_unpack(all, &all->current);
    size_t sound;
    bool has_other_head;
    cleat_status status = cleat_device_unpack_resident(&run, route, &sound, &has_other_head);
    size_t bytes = cleat_min(cleat_run_unpacked_bytes(&run), sound * CLEAT_BLOCK_BYTES);
    if (status == CLEAT_OK)
        status = cleat_download_memory(transfer_of(all, all->device->own_queue, all->output, bytes), run.to);
    if (status == CLEAT_OK) {
        all->done_blocks += sound;
        all->is_damaged = sound < run.count;
    }
    return status;
}

static void take_step(void *context, size_t task) {
    relay *all = context;
    piece *part = task ? &all->next : &all->current;
    if (!part->count)
        return;
    cleat_route route = {all->device, all->device->own_queue, {part->input->buffer, 0}, {all->output->buffer, 0}};
    cleat_failure_save(&part->outcome, task        ? upload(all, part)
                                       : all->pack ? pack_piece(all, route)
                                                   : unpack_piece(all, route));
}

static cleat_status take_steps(relay *all) {
    cleat_status status = CLEAT_OK;
    all->next.first = all->done_blocks;
    all->next.count = 0;
    while (status == CLEAT_OK && all->done_blocks < all->blocks && !all->is_damaged) {
        size_t first = all->next.first + all->next.count;
        piece following = {first, cleat_min(all->blocks - first, all->piece_blocks), .input = all->current.input};
        all->current = all->next;
        all->current.outcome.status = CLEAT_OK;
        all->next = following;
        cleat_parallel_for(all->current.count && following.count ? all->threads : 1, 2, take_step, all);
        status = cleat_failure_raise(&all->current.outcome);
        if (status == CLEAT_OK && !all->is_damaged)
            status = cleat_failure_raise(&all->next.outcome);
    }
    return status;
}

/* A piece that left too little for its scratch would have the pool free and allocate that anew each time. */
static cleat_status try_scratch(const relay *all) {
    size_t blocks = cleat_min(all->piece_blocks, cleat_codec_tuning_for(all->device).pack_blocks);
    cleat_block *scratch;
    cleat_status status =
        cleat_pool_take(all->device->memory, blocks * CODEC_SCRATCH_BYTES_FOR_A_BLOCK, NULL, &scratch);
    cleat_pool_give(all->device->memory, scratch, NULL);
    return status;
}

/* Goes on from `done_blocks`. Each block of memory has room for a piece, packed or not. */
static cleat_status relay_pieces(relay *all) {
    cleat_pool *pool = all->device->memory;
    cleat_block **held[] = {&all->output, &all->current.input, &all->next.input};
    size_t count = all->blocks - all->done_blocks > all->piece_blocks ? 3 : 2;
    cleat_status status = CLEAT_OK;
    all->output = all->current.input = all->next.input = NULL;
    for (size_t i = 0; i < count && status == CLEAT_OK; i++)
        status = cleat_pool_take(pool, cleat_blocks_bound(all->piece_blocks * CLEAT_BLOCK_BYTES), NULL, held[i]);
    if (status == CLEAT_OK && all->pack && all->pack->dictionary)
        status = try_scratch(all);
    if (status == CLEAT_OK)
        status = take_steps(all);
    for (size_t i = 0; i < 3; i++)
        cleat_pool_give(pool, *held[i], NULL);
    return status;
}

static cleat_status relay_run(relay *all) {
    cleat_device *device = all->device;
    size_t most_blocks = cleat_codec_tuning_for(device).relay_blocks;
    /* A stream's runs are one piece long, and are halved so that they overlap too. */
    size_t pieces = cleat_max(cleat_divide_up(all->blocks, most_blocks), all->blocks > (most_blocks + 1) / 2 ? 2 : 1);
    cl_command_queue second_queue = NULL;
    cleat_status status = pieces > 1 && all->threads > 1 ? cleat_device_new_queue(device, &second_queue) : CLEAT_OK;
    if (status != CLEAT_OK)
        return status;
    all->upload_queue = second_queue ? second_queue : device->own_queue;
    all->piece_blocks = cleat_divide_up(all->blocks, pieces);
    while ((status = relay_pieces(all)) == CLEAT_ERROR_MEMORY && all->piece_blocks > 1) {
        cleat_pool_free_idle(device->memory); /* or the smaller pieces would be lent the larger ones' memory */
        all->piece_blocks = all->piece_blocks / 4 + 1;
    }
    if (second_queue)
        CL->clReleaseCommandQueue(second_queue);
    return status;
}

cleat_status cleat_device_pack(cleat_device *device, const cleat_pack_run *run, unsigned threads, size_t *written) {
    relay all = {device, .pack = run, .threads = threads, .blocks = cleat_divide_up(run->bytes, CLEAT_BLOCK_BYTES)};
    cleat_status status = relay_run(&all);
    *written = all.written;
    return status;
}

cleat_status cleat_device_unpack(cleat_device *device, const cleat_unpack_run *run, unsigned threads, size_t *sound) {
    relay all = {device, .unpack = run, .threads = threads, .blocks = run->count};
    cleat_status status = relay_run(&all);
    *sound = all.done_blocks;
    return status;
}
