/* A position is settled once no later byte can change its matches. A piece is searched where it lies, as far as it is
 * settled; only the unsettled end of the text is copied, and joined to the head of the next piece. */
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/memory.h"
#include "runtime/calls.h"
#include "text/match/search.h"

struct cleat_match_stream {
    cleat_search search;
    cleat_stream_state state;
    uint64_t settled; /* positions before this have been searched */
    uint64_t origin;  /* of `held`: one before `settled`, for the border, once there is such a byte */
    size_t held_bytes;
    uint8_t held[];
};

/* Fewer than two of the longest word stay unsettled. With the byte before and the head of a piece, that makes: */
static size_t most_held_bytes(const cleat_dictionary *dictionary) {
    return 3 * (size_t)dictionary->longest + 2;
}

cleat_status cleat_match_stream_open(cleat_engine *engine, const cleat_matcher *matcher, cleat_match_mode mode,
                                     unsigned flags, cleat_match_callback callback, void *context, uint64_t *per_word,
                                     cleat_match_stream **stream) {
    if (!stream)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the place for the stream is NULL");
    *stream = NULL;
    cleat_search search;
    cleat_status status = cleat_search_init(&search, engine, matcher, mode, flags);
    if (status == CLEAT_OK && !(*stream = cleat_allocate(sizeof **stream + most_held_bytes(search.results.dictionary))))
        status = cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a stream");
    if (status != CLEAT_OK) {
        cleat_search_destroy(&search);
        return status;
    }
    cleat_search_send(&search, callback, context, per_word);
    **stream = (cleat_match_stream){.search = search};
    return CLEAT_OK;
}

/* Positions before `to` are settled, by the bytes before `end`. */
typedef struct frontier {
    uint64_t to, end;
} frontier;

/* No match crosses a byte that is in no word. Without one, a search reads the longest word past its last start, so it
 * waits until it can settle as much. */
static frontier find_frontier(const cleat_match_stream *stream, const uint8_t *piece, size_t bytes) {
    const cleat_dictionary *dictionary = stream->search.results.dictionary;
    size_t patience = 2 * (size_t)dictionary->longest;
    uint64_t end = stream->origin + stream->held_bytes + bytes;
    for (size_t back = 0; back < cleat_min(bytes, patience); back++)
        if (!dictionary->occurs[piece[bytes - 1 - back]])
            return (frontier){end - back, end - back};
    return (frontier){end - stream->settled >= patience ? end - dictionary->longest : stream->settled, end};
}

static cleat_status settle(cleat_match_stream *stream, const uint8_t *text, size_t bytes, uint64_t origin,
                           frontier reach) {
    cleat_window window = {text, (size_t)(stream->settled - origin), (size_t)(reach.to - origin),
                           cleat_min(bytes, (size_t)(reach.end - origin)), origin};
    stream->settled = reach.to;
    return cleat_search_window(&stream->search, &window);
}

static cleat_status take_piece(cleat_match_stream *stream, const uint8_t *piece, size_t bytes) {
    frontier reach = find_frontier(stream, piece, bytes);
    uint64_t start = stream->origin + stream->held_bytes;
    bool settles = reach.to > stream->settled;
    size_t head_bytes = settles ? cleat_min(bytes, (size_t)stream->search.results.dictionary->longest + 1) : bytes;
    memcpy(stream->held + stream->held_bytes, piece, head_bytes);
    stream->held_bytes += head_bytes;
    if (!settles)
        return CLEAT_OK;

    /* The piece's first position goes with what is held, since the byte before it is there. */
    frontier joint = {head_bytes == bytes || reach.to <= start ? reach.to : start + 1, reach.end};
    cleat_status status = settle(stream, stream->held, stream->held_bytes, stream->origin, joint);
    if (status == CLEAT_OK && reach.to > joint.to)
        status = settle(stream, piece, bytes, start, reach);

    uint64_t origin = reach.to - 1;
    const uint8_t *rest = origin < start ? stream->held + (origin - stream->origin) : piece + (origin - start);
    stream->held_bytes = (size_t)(start + bytes - origin);
    memmove(stream->held, rest, stream->held_bytes);
    stream->origin = origin;
    return status;
}

cleat_status cleat_match_stream_feed(cleat_match_stream *stream, const void *piece, size_t bytes) {
    cleat_status status = cleat_stream_enter(stream ? &stream->state : NULL, piece, bytes);
    if (status != CLEAT_OK)
        return status;
    if (bytes && !stream->search.results.stopped)
        status = take_piece(stream, piece, bytes);
    return cleat_stream_leave(&stream->state, status, false);
}

cleat_status cleat_match_stream_finish(cleat_match_stream *stream, uint64_t *total) {
    cleat_status status = cleat_stream_enter(stream ? &stream->state : NULL, NULL, 0);
    if (status != CLEAT_OK)
        return status;
    uint64_t end = stream->origin + stream->held_bytes;
    status = settle(stream, stream->held, stream->held_bytes, stream->origin, (frontier){end, end});
    if (status == CLEAT_OK && total)
        *total = stream->search.results.total;
    return cleat_stream_leave(&stream->state, status, true);
}

void cleat_match_stream_close(cleat_match_stream *stream) {
    if (stream)
        cleat_search_destroy(&stream->search);
    free(stream);
}
