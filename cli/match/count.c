/* No match crosses a line's end, so a file can be cut into spans of whole lines, which threads read and count on their
 * own. A line belongs to the span in which it starts. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "job.h"
#include "messages.h"

enum { SPAN_BYTES = 512 << 10 };

typedef struct span {
    text_source source;
    uint64_t start, end; /* `end` is NO_LIMIT for the last */
    uint64_t count;
} span;

typedef struct reader {
    const match_job *job;
    const text_source *source;
    _Atomic uint64_t *next_start;
    buffer *store;
    pthread_t thread;
    uint64_t count;
    int error;
} reader;

static size_t piece_bytes_for(const match_job *job, const span *part) {
    uint64_t position = part->source.position;
    if (!part->source.positioned)
        return next_piece_bytes(job, &part->source);
    if (position < part->end && part->end - position < CACHED_PIECE_BYTES)
        return (size_t)(part->end - position) + READ_ALIGNMENT_BYTES;
    return CACHED_PIECE_BYTES;
}

/* Where in a piece the first line starts that starts at or after `position`, or NULL. */
static const char *line_from(uint64_t position, const char *piece, size_t size, uint64_t piece_position) {
    uint64_t skipped = position - 1 > piece_position ? position - 1 - piece_position : 0;
    const char *newline = skipped < size ? memchr(piece + skipped, '\n', size - skipped) : NULL;
    return newline ? newline + 1 : NULL;
}

static void count_span(const match_job *job, span *part, buffer *store) {
    const match_request *request = &job->request;
    cleat_match_mode mode = request->report == REPORT_LINE_COUNT ? CLEAT_MATCH_FIRST_IN_LINE : mode_of_matches(request);
    cleat_match_stream *stream = NULL;
    require_ok(cleat_match_stream_open(job->engine, job->words.matcher, mode, job->flags, NULL, NULL, NULL, &stream));

    uint64_t lines = 0;
    bool begun = part->start == 0, line_open = false;
    part->source.position = begun ? 0 : part->start - READ_ALIGNMENT_BYTES;
    for (const char *stop = NULL; !stop && !part->source.ended && (begun || part->source.position < part->end);) {
        uint64_t position = part->source.position;
        size_t size = piece_bytes_for(job, part);
        size = read_text_piece(&part->source, buffer_room(store, size), size);
        const char *first = begun ? store->bytes : line_from(part->start, store->bytes, size, position);
        if (!first)
            continue;
        begun = true;
        stop = line_from(part->end, store->bytes, size, position);
        size = (size_t)((stop ? stop : store->bytes + size) - first);
        require_ok(cleat_match_stream_feed(stream, first, size));
        if (request->invert && size) {
            lines += count_newlines(first, size);
            line_open = first[size - 1] != '\n';
        }
    }
    require_ok(cleat_match_stream_finish(stream, &part->count));
    cleat_match_stream_close(stream);
    if (request->invert)
        part->count = lines + line_open - part->count;
}

static void *count_spans(void *argument) {
    reader *self = argument;
    uint64_t size = (uint64_t)self->source->file.st_size;
    for (uint64_t start = 0; !self->error && (start = atomic_fetch_add(self->next_start, SPAN_BYTES)) < size;) {
        span part = {*self->source, start, start + SPAN_BYTES < size ? start + SPAN_BYTES : NO_LIMIT, 0};
        part.source.positioned = true;
        count_span(self->job, &part, self->store);
        self->count += part.count;
        self->error = part.source.error;
    }
    return NULL;
}

static uint64_t count_in_parallel(match_job *job, text_source *source, size_t threads) {
    _Atomic uint64_t next_start = 0;
    reader readers[MAX_WORKERS];
    for (size_t i = 0; i < MAX_WORKERS; i++)
        readers[i] = (reader){.job = job, .source = source, .next_start = &next_start, .store = &job->buffers[i]};
    size_t started = 1;
    while (started < threads && pthread_create(&readers[started].thread, NULL, count_spans, &readers[started]) == 0)
        started++;
    count_spans(&readers[0]);
    for (size_t i = 1; i < started; i++) {
        pthread_join(readers[i].thread, NULL);
        readers[0].count += readers[i].count;
        if (readers[i].error)
            readers[0].error = readers[i].error;
    }
    source->error = readers[0].error;
    return readers[0].count;
}

uint64_t count_text(match_job *job, text_source *source) {
    /* Standard input may start anywhere in its file, and must be left at the end. */
    bool divisible = S_ISREG(source->file.st_mode) && source->descriptor != STDIN_FILENO;
    uint64_t spans = divisible ? (uint64_t)source->file.st_size / SPAN_BYTES : 0;
    if (spans > 1 && job->readers > 1 && !is_packed_file(source))
        return count_in_parallel(job, source, spans < job->readers ? (size_t)spans : job->readers);
    span all = {.source = *source, .end = NO_LIMIT};
    count_span(job, &all, &job->buffers[0]);
    *source = all.source;
    return all.count;
}
