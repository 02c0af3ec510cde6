/* The calls that pack and unpack between buffers. Frames are read and written by the host's own code, through an
 * accessor, and the blocks in them by kernels. */
#include "runtime/buffer.h"

#include <inttypes.h>
#include <stdlib.h>

#include <cleat/codec_buffer.h>

#include "base/arithmetic.h"
#include "runtime/calls.h"
#include "runtime/driver.h"
#include "runtime/engine.h"
#include "runtime/require.h"
#include "text/codec/device/device_codec.h"
#include "text/codec/packed_file.h"
#include "text/codec/writer.h"

typedef struct buffer_call {
    cleat_engine *engine;
    cleat_device *device;
    cleat_buffer_range input, output;
    cleat_accessor accessor; /* reads the input, and writes the output */
    cleat_failure failure;   /* the driver's, which an accessor cannot pass on */
} buffer_call;

static cleat_spot spot_in(cleat_buffer_range range, uint64_t offset) {
    return (cleat_spot){range.buffer, range.offset + (size_t)offset};
}

static cleat_route route_of(const buffer_call *call, uint64_t from, uint64_t to) {
    return (cleat_route){call->device, call->device->queue, spot_in(call->input, from), spot_in(call->output, to)};
}

static cleat_transfer transfer_of(const buffer_call *call, cleat_spot spot, size_t bytes) {
    return (cleat_transfer){call->device, call->device->queue,
                            spot.buffer,  spot.offset,
                            bytes,        .threads = cleat_engine_threads(call->engine)};
}

static int read_input(void *context, size_t offset, void *to, size_t bytes) {
    buffer_call *call = context;
    cleat_failure_save(&call->failure,
                       cleat_download_memory(transfer_of(call, spot_in(call->input, offset), bytes), to));
    return call->failure.status != CLEAT_OK;
}

static int write_output(void *context, size_t offset, const void *from, size_t bytes) {
    buffer_call *call = context;
    cleat_failure_save(&call->failure,
                       cleat_upload_memory(transfer_of(call, spot_in(call->output, offset), bytes), from));
    return call->failure.status != CLEAT_OK;
}

/* `access` is what kernels do with the output, or 0 if there is none. */
static cleat_status begin(buffer_call *call, cl_mem_flags access) {
    call->accessor = (cleat_accessor){.context = call, .read = read_input, .write = write_output};
    cleat_status status = cleat_engine_resolve(&call->engine);
    if (status == CLEAT_OK)
        status = cleat_engine_device(call->engine, &call->device);
    if (status == CLEAT_OK)
        status = cleat_require_buffer(call->device, "input bytes", call->input, CL_MEM_READ_ONLY);
    if (status == CLEAT_OK && access)
        status = cleat_require_buffer(call->device, "output bytes", call->output, access);
    if (status == CLEAT_OK && access)
        status = cleat_require_buffers_apart("input", call->input, "output", call->output);
    return status == CLEAT_OK ? cleat_check(CL->clFinish(call->device->queue), "wait for the engine's queue") : status;
}

static cleat_status end(const buffer_call *call, cleat_status status) {
    if (status == CLEAT_OK)
        cleat_record_choice(call->device, "the data is on it");
    return call->failure.status != CLEAT_OK ? cleat_failure_raise(&call->failure) : status;
}

/* ---- Packing ---- */

typedef struct packer {
    buffer_call call;
    cleat_plan plan;
    cleat_writer writer;
    size_t packed; /* of the input */
    cleat_room window, heads;
} packer;

static cleat_status pack_blocks(packer *all, const cleat_part *part) {
    cleat_output *output = &all->writer.output;
    cleat_pack_run run = {.dictionary = part->dictionary, .bytes = part->bytes, .first_number = all->writer.blocks};
    size_t heads_bytes = cleat_divide_up(run.bytes, CLEAT_BLOCK_BYTES) * CLEAT_HEAD_BYTES;
    size_t room = (size_t)(output->capacity - output->used), written = 0;
    cleat_status status = cleat_room_ensure(&all->heads, heads_bytes);
    if (status == CLEAT_OK)
        status = cleat_device_pack_resident(&run, route_of(&all->call, all->packed, output->used), room,
                                            all->heads.bytes, &written);
    if (status == CLEAT_OK && written > room)
        return cleat_output_commit(output, NULL, written); /* refuses them */
    for (size_t at = 0; status == CLEAT_OK && at < heads_bytes; at += CLEAT_HEAD_BYTES)
        status = cleat_writer_note(&all->writer, all->heads.bytes + at);
    output->used += written;
    all->packed += run.bytes;
    return status;
}

/* Sets `rest` to the host's copy of what is left of the window. */
static cleat_status fetch_window(packer *all, const uint8_t **rest) {
    size_t within = all->packed % CLEAT_WINDOW_BYTES;
    size_t bytes = within ? 0 : cleat_min(all->call.input.count - all->packed, CLEAT_WINDOW_BYTES);
    cleat_status status = cleat_room_ensure(&all->window, bytes);
    if (status != CLEAT_OK)
        return status;
    *rest = all->window.bytes + within;
    return cleat_download_memory(transfer_of(&all->call, spot_in(all->call.input, all->packed), bytes),
                                 all->window.bytes);
}

static cleat_status pack_part(packer *all) {
    const uint8_t *data = NULL;
    cleat_part part;
    cleat_status status = cleat_plan_trains(&all->plan) ? fetch_window(all, &data) : CLEAT_OK;
    if (status == CLEAT_OK)
        status = cleat_writer_open_part(&all->writer, &all->plan, data, all->call.input.count - all->packed,
                                        cleat_engine_threads(all->call.engine), &part);
    return status == CLEAT_OK ? pack_blocks(all, &part) : status;
}

cleat_status cleat_pack_buffer(cleat_engine *engine, const cleat_pack_dictionary *dictionary, unsigned flags,
                               cl_mem data, size_t offset, size_t bytes, cl_mem to, size_t to_offset, size_t capacity,
                               size_t *packed_bytes) {
    cleat_status status = cleat_check_whole_call(data, to, packed_bytes);
    if (status != CLEAT_OK)
        return status;
    packer all = {.call = {engine, .input = {data, offset, bytes, 1}, .output = {to, to_offset, capacity, 1}}};
    all.writer = cleat_writer_start((cleat_output){.accessor = &all.call.accessor, .capacity = capacity});
    status = cleat_plan_init(&all.plan, dictionary, flags);
    if (status == CLEAT_OK)
        status = begin(&all.call, CL_MEM_READ_WRITE);
    while (status == CLEAT_OK && all.packed < bytes)
        status = pack_part(&all);
    if (status == CLEAT_OK)
        status = cleat_writer_finish(&all.writer);
    if (status == CLEAT_OK)
        *packed_bytes = (size_t)all.writer.output.used;
    cleat_plan_destroy(&all.plan);
    cleat_writer_destroy(&all.writer);
    free(all.window.bytes);
    free(all.heads.bytes);
    return end(&all.call, status);
}

/* ---- Unpacking ---- */

static int discard(void *context, size_t offset, const void *from, size_t bytes) {
    (void)context, (void)offset, (void)from, (void)bytes;
    return 0;
}

/* An index shows that data is damaged, but seldom where. Reading it from its start does, in the words of every other
 * call that unpacks. */
static cleat_status name_damage(buffer_call *call, const cleat_pack_dictionary *shared, cleat_status status) {
    if (status != CLEAT_ERROR_DATA)
        return status;
    cleat_failure found;
    cleat_failure_save(&found, status);
    size_t bytes;
    status = cleat_unpack_accessor(call->engine, shared, &call->accessor, call->input.count,
                                   &(cleat_accessor){.write = discard}, SIZE_MAX, &bytes);
    call->failure.status = CLEAT_OK;
    return status == CLEAT_ERROR_DATA ? status : cleat_failure_raise(&found);
}

static cleat_status unpack_run(buffer_call *call, const cleat_packed_file *file, const cleat_unpack_run *run,
                               uint64_t done) {
    size_t sound;
    bool has_other_head;
    cleat_status status = cleat_device_unpack_resident(
        run, route_of(call, file->frame.offset + run->blocks->offset, done), &sound, &has_other_head);
    if (status != CLEAT_OK || sound == run->count)
        return status;
    status = cleat_frame_unsound_block(&file->frame, run->blocks[sound]);
    return has_other_head ? name_damage(call, file->shared, status) : status;
}

static cleat_status unpack_frame(buffer_call *call, cleat_packed_file *file, size_t frame_index) {
    cleat_status status = name_damage(call, file->shared, cleat_packed_file_visit(file, frame_index));
    uint64_t done = file->extents[frame_index].unpacked_offset;
    cleat_unpack_run run = {0};
    for (size_t next = 0; status == CLEAT_OK && next < file->frame.entries; next += run.count) {
        if (cleat_is_dictionary(file->records[next].head)) {
            status = name_damage(call, file->shared, cleat_packed_file_use(file, &file->records[next++]));
            run.dictionary = file->dictionary;
        }
        run.blocks = file->records + next;
        for (run.count = 1; next + run.count < file->frame.entries && cleat_is_block(run.blocks[run.count].head);)
            run.count++;
        if (status == CLEAT_OK)
            status = unpack_run(call, file, &run, done);
        done += run.count * CLEAT_BLOCK_BYTES;
    }
    return status;
}

/* The size may be what is damaged. */
static cleat_status refuse_size(buffer_call *call, cleat_packed_file *file) {
    cleat_status status = CLEAT_OK;
    for (size_t frame = 0; status == CLEAT_OK && frame < file->frame_count; frame++)
        status = cleat_packed_file_visit(file, frame);
    if (status != CLEAT_OK)
        return name_damage(call, file->shared, status);
    return cleat_fail(CLEAT_ERROR_ARGUMENT, "the data unpacks to %" PRIu64 " bytes, and there is room for %zu",
                      file->unpacked_bytes, call->output.count);
}

cleat_status cleat_unpacked_size_buffer(cleat_engine *engine, cl_mem packed, size_t offset, size_t bytes,
                                        uint64_t *unpacked_bytes) {
    if (!packed || !unpacked_bytes)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the input, or the place for the size, is NULL");
    buffer_call call = {engine, .input = {packed, offset, bytes, 1}};
    cleat_packed_file *file = NULL;
    cleat_status status = begin(&call, 0);
    if (status == CLEAT_OK)
        status = cleat_packed_file_open(&call.accessor, bytes, NULL, &file);
    *unpacked_bytes = cleat_packed_file_size(file);
    cleat_packed_file_close(file);
    return end(&call, status);
}

cleat_status cleat_unpack_buffer(cleat_engine *engine, const cleat_pack_dictionary *shared, cl_mem packed,
                                 size_t offset, size_t bytes, cl_mem to, size_t to_offset, size_t capacity,
                                 size_t *unpacked_bytes) {
    buffer_call call = {engine, .input = {packed, offset, bytes, 1}, .output = {to, to_offset, capacity, 1}};
    cleat_packed_file *file = NULL;
    cleat_status status = cleat_check_whole_call(packed, to, unpacked_bytes);
    if (status == CLEAT_OK)
        status = begin(&call, CL_MEM_WRITE_ONLY);
    if (status == CLEAT_OK)
        status = name_damage(&call, shared, cleat_packed_file_open(&call.accessor, bytes, shared, &file));
    if (!file)
        return end(&call, status);
    if (file->unpacked_bytes > capacity)
        status = refuse_size(&call, file);
    for (size_t frame = 0; status == CLEAT_OK && frame < file->frame_count; frame++)
        status = unpack_frame(&call, file, frame);
    if (status == CLEAT_OK)
        *unpacked_bytes = (size_t)file->unpacked_bytes;
    cleat_packed_file_close(file);
    return end(&call, status);
}
