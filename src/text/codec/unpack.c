/* The calls that unpack from the start: whole buffers, accessors and streams, all through one reader. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/accessor.h"
#include "base/arithmetic.h"
#include "base/memory.h"
#include "runtime/calls.h"
#include "runtime/engine.h"
#include "text/codec/backend.h"
#include "text/codec/reader.h"

struct cleat_unpack_stream {
    cleat_reader reader;
    cleat_room held; /* the start of a header or record */
    size_t held_bytes, wanted_bytes;
    cleat_stream_state state;
};

static cleat_status read_whole(cleat_reader *reader, const uint8_t *packed, size_t bytes) {
    size_t taken, wanted;
    cleat_status status = cleat_reader_take(reader, packed, bytes, &taken, &wanted);
    if (status == CLEAT_OK)
        status = cleat_reader_finish(reader, bytes ? packed + taken : NULL, bytes - taken);
    cleat_reader_destroy(reader);
    return status;
}

cleat_status cleat_unpacked_size(const void *packed, size_t bytes, uint64_t *unpacked_bytes) {
    if ((!packed && bytes) || !unpacked_bytes)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the input, or the place for the size, is NULL");
    cleat_reader reader = {0};
    cleat_status status = read_whole(&reader, packed, bytes);
    *unpacked_bytes = status == CLEAT_OK ? reader.unpacked_bytes : 0;
    return status;
}

cleat_status cleat_unpack(cleat_engine *engine, const cleat_pack_dictionary *shared, const void *packed, size_t bytes,
                          void *to, size_t capacity, size_t *unpacked_bytes) {
    uint64_t total = 0;
    cleat_status status = cleat_check_whole_call(packed || !bytes, to || !capacity, unpacked_bytes);
    if (status == CLEAT_OK)
        status = cleat_engine_resolve(&engine);
    if (status == CLEAT_OK)
        status = cleat_unpacked_size(packed, bytes, &total);
    if (status != CLEAT_OK)
        return status;
    if (total > capacity)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the data unpacks to %" PRIu64 " bytes, and there is room for %zu",
                          total, capacity);
    cleat_reader reader = {.engine = engine, .shared = shared, .output = {.memory = to, .capacity = total}};
    if ((status = read_whole(&reader, packed, bytes)) == CLEAT_OK)
        *unpacked_bytes = (size_t)total;
    return status;
}

static cleat_status hold(cleat_unpack_stream *stream, const uint8_t *bytes, size_t count) {
    cleat_status status = cleat_room_ensure(&stream->held, stream->held_bytes + count);
    if (status == CLEAT_OK) {
        memcpy(stream->held.bytes + stream->held_bytes, bytes, count);
        stream->held_bytes += count;
    }
    return status;
}

/* Only a record that straddles two pieces is copied. */
static cleat_status feed(cleat_unpack_stream *stream, const uint8_t *piece, size_t bytes) {
    cleat_status status = CLEAT_OK;
    size_t taken = 0;
    while (status == CLEAT_OK && bytes && stream->held_bytes) {
        size_t count = cleat_min(bytes, stream->wanted_bytes - stream->held_bytes);
        if ((status = hold(stream, piece, count)) != CLEAT_OK)
            return status;
        piece += count;
        bytes -= count;
        status =
            cleat_reader_take(&stream->reader, stream->held.bytes, stream->held_bytes, &taken, &stream->wanted_bytes);
        stream->held_bytes -= taken;
    }
    if (status != CLEAT_OK || !bytes)
        return status;
    status = cleat_reader_take(&stream->reader, piece, bytes, &taken, &stream->wanted_bytes);
    return status == CLEAT_OK ? hold(stream, piece + taken, bytes - taken) : status;
}

static cleat_status finish(const cleat_unpack_stream *stream) {
    return cleat_reader_finish(&stream->reader, stream->held.bytes, stream->held_bytes);
}

static cleat_status open_stream(cleat_engine *engine, const cleat_pack_dictionary *shared, cleat_output output,
                                cleat_unpack_stream **stream) {
    cleat_status status = cleat_engine_resolve(&engine);
    if (status != CLEAT_OK)
        return status;
    if (!(*stream = cleat_allocate(sizeof **stream)))
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a stream");
    **stream = (cleat_unpack_stream){.reader = {.engine = engine, .shared = shared, .output = output}};
    return CLEAT_OK;
}

static cleat_status feed_from(cleat_unpack_stream *stream, const cleat_accessor *packed, size_t bytes) {
    size_t piece_bytes = cleat_min(bytes, cleat_backend_run_blocks(stream->reader.engine) * CLEAT_BLOCK_BYTES);
    cleat_room piece = {0};
    cleat_status status = cleat_room_ensure(&piece, piece_bytes);
    for (size_t done = 0; status == CLEAT_OK && done < bytes; done += piece_bytes) {
        size_t count = cleat_min(bytes - done, piece_bytes);
        status = cleat_accessor_read_range(packed, done, piece.bytes, count);
        if (status == CLEAT_OK)
            status = feed(stream, piece.bytes, count);
    }
    free(piece.bytes);
    return status == CLEAT_OK ? finish(stream) : status;
}

cleat_status cleat_unpack_accessor(cleat_engine *engine, const cleat_pack_dictionary *shared,
                                   const cleat_accessor *packed, size_t bytes, const cleat_accessor *to,
                                   size_t capacity, size_t *unpacked_bytes) {
    cleat_unpack_stream *stream = NULL;
    cleat_status status = cleat_check_whole_call(packed && packed->read, to && to->write, unpacked_bytes);
    if (status == CLEAT_OK)
        status = open_stream(engine, shared, (cleat_output){.accessor = to, .capacity = capacity}, &stream);
    if (status == CLEAT_OK)
        status = feed_from(stream, packed, bytes);
    if (status == CLEAT_OK)
        *unpacked_bytes = (size_t)stream->reader.unpacked_bytes;
    cleat_unpack_stream_close(stream);
    return status;
}

cleat_status cleat_unpack_stream_open(cleat_engine *engine, const cleat_pack_dictionary *shared, cleat_sink sink,
                                      void *context, cleat_unpack_stream **stream) {
    if (stream)
        *stream = NULL;
    if (!stream || !sink)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the sink, or the place for the stream, is NULL");
    return open_stream(engine, shared, (cleat_output){.sink = sink, .context = context, .capacity = UINT64_MAX},
                       stream);
}

cleat_status cleat_unpack_stream_feed(cleat_unpack_stream *stream, const void *piece, size_t bytes) {
    cleat_status status = cleat_stream_enter(stream ? &stream->state : NULL, piece, bytes);
    return status == CLEAT_OK ? cleat_stream_leave(&stream->state, feed(stream, piece, bytes), false) : status;
}

cleat_status cleat_unpack_stream_finish(cleat_unpack_stream *stream) {
    cleat_status status = cleat_stream_enter(stream ? &stream->state : NULL, NULL, 0);
    return status == CLEAT_OK ? cleat_stream_leave(&stream->state, finish(stream), true) : status;
}

void cleat_unpack_stream_close(cleat_unpack_stream *stream) {
    if (!stream)
        return;
    cleat_reader_destroy(&stream->reader);
    free(stream->held.bytes);
    free(stream);
}
