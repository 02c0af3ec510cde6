/* The calls that pack: whole buffers, accessors and streams, all through one packer. */
#include <stdlib.h>

#include "base/accessor.h"
#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "runtime/calls.h"
#include "runtime/engine.h"
#include "text/codec/backend.h"
#include "text/codec/writer.h"

struct cleat_pack_stream {
    cleat_engine *engine;
    cleat_plan plan;
    cleat_writer writer;

    size_t window_bytes;
    cleat_room held; /* input that is short of a window */
    size_t held_bytes;
    cleat_stream_state state;
};

static size_t frame_bound(size_t bytes, size_t dictionary_bytes) {
    size_t blocks = cleat_divide_up(bytes, CLEAT_BLOCK_BYTES);
    size_t index_bytes = blocks > 1 ? cleat_record_bytes_for(blocks * CLEAT_HEAD_BYTES) : 0;
    return CLEAT_HEADER_BYTES + dictionary_bytes + cleat_blocks_bound(bytes) + index_bytes + CLEAT_END_BYTES;
}

size_t cleat_pack_bound(const cleat_pack_dictionary *dictionary, unsigned flags, size_t bytes) {
    size_t dictionary_bytes = 0;
    if (dictionary && !(flags & CLEAT_PACK_EXTEND))
        dictionary_bytes =
            cleat_pack_dictionary_record(dictionary, flags & CLEAT_PACK_SHARED, 0, NULL) + CLEAT_HEAD_BYTES;
    size_t frame_bytes = cleat_frame_blocks() * CLEAT_BLOCK_BYTES;
    size_t full_frames = bytes ? (bytes - 1) / frame_bytes : 0, bound;
    bool overflows =
        __builtin_mul_overflow(full_frames, frame_bound(frame_bytes, dictionary_bytes), &bound) ||
        __builtin_add_overflow(bound, frame_bound(bytes - full_frames * frame_bytes, dictionary_bytes), &bound);
    return overflows ? 0 : bound;
}

/* Destroy the packer whatever the status. */
static cleat_status start(cleat_pack_stream *packer, cleat_engine *engine, const cleat_pack_dictionary *dictionary,
                          unsigned flags, cleat_output output) {
    *packer = (cleat_pack_stream){.engine = engine, .writer = cleat_writer_start(output)};
    cleat_status status = cleat_plan_init(&packer->plan, dictionary, flags);
    if (status == CLEAT_OK)
        status = cleat_engine_resolve(&packer->engine);
    if (status == CLEAT_OK)
        packer->window_bytes = cleat_plan_trains(&packer->plan)
                                   ? CLEAT_WINDOW_BYTES
                                   : cleat_backend_run_blocks(packer->engine) * CLEAT_BLOCK_BYTES;
    return status;
}

static void destroy(cleat_pack_stream *packer) {
    cleat_plan_destroy(&packer->plan);
    cleat_writer_destroy(&packer->writer);
    free(packer->held.bytes);
}

/* Takes whole windows, or all that is left of the input. */
static cleat_status pack_windows(cleat_pack_stream *packer, const uint8_t *data, size_t bytes) {
    cleat_status status = CLEAT_OK;
    for (cleat_part part; status == CLEAT_OK && bytes; data += part.bytes, bytes -= part.bytes) {
        status = cleat_writer_open_part(&packer->writer, &packer->plan, data, bytes,
                                        cleat_engine_threads(packer->engine), &part);
        if (status == CLEAT_OK)
            status = cleat_writer_blocks(&packer->writer, packer->engine, part.dictionary, data, part.bytes);
    }
    return status;
}

static cleat_status finish(cleat_pack_stream *packer, const uint8_t *rest, size_t bytes) {
    cleat_status status = pack_windows(packer, rest, bytes);
    return status == CLEAT_OK ? cleat_writer_finish(&packer->writer) : status;
}

cleat_status cleat_pack(cleat_engine *engine, const cleat_pack_dictionary *dictionary, unsigned flags, const void *data,
                        size_t bytes, void *to, size_t capacity, size_t *packed_bytes) {
    cleat_status status = cleat_check_whole_call(data || !bytes, to || !capacity, packed_bytes);
    if (status != CLEAT_OK)
        return status;
    cleat_pack_stream packer;
    status = start(&packer, engine, dictionary, flags, (cleat_output){.memory = to, .capacity = capacity});
    if (status == CLEAT_OK)
        status = finish(&packer, data, bytes);
    if (status == CLEAT_OK)
        *packed_bytes = (size_t)packer.writer.output.used;
    destroy(&packer);
    return status;
}

cleat_status cleat_pack_accessor(cleat_engine *engine, const cleat_pack_dictionary *dictionary, unsigned flags,
                                 const cleat_accessor *data, size_t bytes, const cleat_accessor *to, size_t capacity,
                                 size_t *packed_bytes) {
    cleat_status status = cleat_check_whole_call(data && data->read, to && to->write, packed_bytes);
    if (status != CLEAT_OK)
        return status;
    cleat_pack_stream packer;
    status = start(&packer, engine, dictionary, flags, (cleat_output){.accessor = to, .capacity = capacity});
    if (status == CLEAT_OK)
        status = cleat_room_ensure(&packer.held, cleat_min(bytes, packer.window_bytes));
    for (size_t done = 0; status == CLEAT_OK && done < bytes; done += packer.window_bytes) {
        size_t count = cleat_min(bytes - done, packer.window_bytes);
        status = cleat_accessor_read_range(data, done, packer.held.bytes, count);
        if (status == CLEAT_OK)
            status = pack_windows(&packer, packer.held.bytes, count);
    }
    if (status == CLEAT_OK)
        status = cleat_writer_finish(&packer.writer);
    if (status == CLEAT_OK)
        *packed_bytes = (size_t)packer.writer.output.used;
    destroy(&packer);
    return status;
}

cleat_status cleat_pack_stream_open(cleat_engine *engine, const cleat_pack_dictionary *dictionary, unsigned flags,
                                    cleat_sink sink, void *context, cleat_pack_stream **stream) {
    if (stream)
        *stream = NULL;
    if (!stream || !sink)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the sink, or the place for the stream, is NULL");
    cleat_pack_stream *packer = cleat_allocate(sizeof *packer);
    if (!packer)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a stream");
    cleat_status status = start(packer, engine, dictionary, flags,
                                (cleat_output){.sink = sink, .context = context, .capacity = UINT64_MAX});
    if (status == CLEAT_OK)
        *stream = packer;
    else
        cleat_pack_stream_close(packer);
    return status;
}

static cleat_status feed(cleat_pack_stream *packer, const uint8_t *piece, size_t bytes) {
    cleat_status status = CLEAT_OK;
    for (size_t taken; status == CLEAT_OK && bytes; piece += taken, bytes -= taken) {
        if (!packer->held_bytes && bytes >= packer->window_bytes) {
            taken = bytes - bytes % packer->window_bytes;
            status = pack_windows(packer, piece, taken);
            continue;
        }
        taken = cleat_min(bytes, packer->window_bytes - packer->held_bytes);
        if ((status = cleat_room_ensure(&packer->held, packer->held_bytes + taken)) != CLEAT_OK)
            break;
        memcpy(packer->held.bytes + packer->held_bytes, piece, taken);
        packer->held_bytes = (packer->held_bytes + taken) % packer->window_bytes;
        if (!packer->held_bytes)
            status = pack_windows(packer, packer->held.bytes, packer->window_bytes);
    }
    return status;
}

cleat_status cleat_pack_stream_feed(cleat_pack_stream *stream, const void *piece, size_t bytes) {
    cleat_status status = cleat_stream_enter(stream ? &stream->state : NULL, piece, bytes);
    return status == CLEAT_OK ? cleat_stream_leave(&stream->state, feed(stream, piece, bytes), false) : status;
}

cleat_status cleat_pack_stream_finish(cleat_pack_stream *stream) {
    cleat_status status = cleat_stream_enter(stream ? &stream->state : NULL, NULL, 0);
    if (status != CLEAT_OK)
        return status;
    return cleat_stream_leave(&stream->state, finish(stream, stream->held.bytes, stream->held_bytes), true);
}

void cleat_pack_stream_close(cleat_pack_stream *stream) {
    if (stream)
        destroy(stream);
    free(stream);
}
