/* Packs or unpacks an input from front to back, in bounded memory. */
#include <inttypes.h>
#include <string.h>

#include "encoding.h"
#include "messages.h"
#include "pack/job.h"

void deliver(pack_job *job, const void *bytes, size_t count) {
    if (job->guards_terminal && memchr(bytes, '\0', count))
        fail("%s holds binary data, which is not written to a terminal; redirect it, or pass -f", job->source.name);
    if (job->request.action != ACTION_TEST)
        output_write(&job->sink, bytes, count);
    job->bytes_out += count;
}

bool is_sound(const pack_job *job, cleat_status status) {
    if (status == CLEAT_ERROR_DATA)
        notice("%s: %s", job->source.name, explain_unpacking_failure());
    else
        require_ok(status);
    return status == CLEAT_OK;
}

bool range_starts_within(const pack_job *job, uint64_t size) {
    if (job->request.start > size)
        notice("%s: the range starts at %" PRIu64 ", past the end of the %" PRIu64 " unpacked bytes", job->source.name,
               job->request.start, size);
    return job->request.start <= size;
}

static size_t read_piece(pack_job *job) {
    size_t size = input_read_ready(&job->source, buffer_room(&job->piece, job->piece_bytes), job->piece_bytes);
    job->bytes_in += size;
    return size;
}

static int deliver_all(void *job, const void *bytes, size_t count) {
    deliver(job, bytes, count);
    return 0;
}

bool pack_stream(pack_job *job) {
    cleat_pack_stream *stream = NULL;
    require_ok(cleat_pack_stream_open(job->engine, job->given.dictionary, job->given.flags, deliver_all, job, &stream));
    for (size_t size = 0; (size = read_piece(job)) > 0;)
        require_ok(cleat_pack_stream_feed(stream, job->piece.bytes, size));
    require_ok(cleat_pack_stream_finish(stream));
    cleat_pack_stream_close(stream);
    return true;
}

/* The part of the unpacked bytes that is wanted. */
typedef struct selection {
    pack_job *job;
    uint64_t to_skip, to_take;
} selection;

/* Stops the stream once it has all. */
static int deliver_selected(void *context, const void *bytes, size_t count) {
    selection *part = context;
    size_t skipped = part->to_skip < count ? (size_t)part->to_skip : count;
    size_t taken = part->to_take < count - skipped ? (size_t)part->to_take : count - skipped;
    deliver(part->job, (const char *)bytes + skipped, taken);
    part->to_skip -= skipped;
    part->to_take -= taken;
    return !part->to_skip && !part->to_take;
}

static bool is_foreign(const pack_job *job, size_t size) {
    const char *kind = container_kind(job->piece.bytes, size);
    if (!kind || kind == container_kind(CLEAT_PACKED_MAGIC, strlen(CLEAT_PACKED_MAGIC)))
        return false;
    notice("%s is not packed data: it is %s", job->source.name, kind);
    return true;
}

bool unpack_stream(pack_job *job) {
    const pack_request *request = &job->request;
    size_t size = read_piece(job);
    if (is_foreign(job, size))
        return false;
    selection part = {job, request->start, request->has_range ? request->length : UINT64_MAX};
    cleat_unpack_stream *stream = NULL;
    cleat_status status =
        cleat_unpack_stream_open(job->engine, job->given.dictionary, deliver_selected, &part, &stream);
    while (status == CLEAT_OK && size) {
        status = cleat_unpack_stream_feed(stream, job->piece.bytes, size);
        size = status == CLEAT_OK ? read_piece(job) : 0;
    }
    if (status == CLEAT_OK)
        status = cleat_unpack_stream_finish(stream);
    bool sound = status == CLEAT_ERROR_CALLBACK || is_sound(job, status);
    cleat_unpack_stream_close(stream);
    return sound && range_starts_within(job, request->start - part.to_skip);
}
