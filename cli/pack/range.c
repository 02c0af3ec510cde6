/* Packed files that can seek, of which only the parts that are needed are read. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "messages.h"
#include "pack/job.h"
#include "progress.h"

/* Standard input may stand anywhere in its file. Nothing here moves it. */
static off_t start_of(const input *source) {
    return lseek(source->descriptor, 0, SEEK_CUR);
}

static int read_part(void *context, size_t offset, void *to, size_t bytes) {
    pack_job *job = context;
    off_t from = start_of(&job->source) + (off_t)offset;
    for (size_t done = 0; done < bytes;) {
        ssize_t got = pread(job->source.descriptor, (char *)to + done, bytes - done, from + (off_t)done);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            fail("cannot read %s: %s", job->source.name, got ? strerror(errno) : "it has become shorter");
    }
    job->bytes_in += bytes;
    return 0;
}

cleat_packed_file *open_packed_file(pack_job *job, uint64_t *packed_bytes) {
    uint64_t start = (uint64_t)start_of(&job->source);
    *packed_bytes = start < job->source.size ? job->source.size - start : 0;
    if (*packed_bytes != (size_t)*packed_bytes)
        fail("%s is too large to seek in with addresses of 32 bits; send it through a pipe", job->source.name);
    cleat_accessor source = {.context = job, .read = read_part};
    cleat_packed_file *file = NULL;
    is_sound(job, cleat_packed_file_open(&source, (size_t)*packed_bytes, job->given.dictionary, &file));
    return file;
}

static bool deliver_range(pack_job *job, cleat_packed_file *file, uint64_t start, uint64_t length) {
    if (!job->request.quiet && !isatty(job->sink.descriptor))
        progress_begin("unpacking", length);
    for (uint64_t at = start, end = start + length; at < end;) {
        /* Pieces end where blocks do, so that none is unpacked twice. */
        size_t size = job->piece_bytes - at % job->piece_bytes;
        size = end - at < size ? (size_t)(end - at) : size;
        if (!is_sound(job, cleat_packed_file_read(job->engine, file, at, buffer_room(&job->piece, size), size)))
            return false;
        deliver(job, job->piece.bytes, size);
        progress_advance(size);
        at += size;
    }
    return true;
}

bool unpack_range_of_file(pack_job *job) {
    uint64_t packed_bytes = 0, start = job->request.start, length = job->request.length;
    cleat_packed_file *file = open_packed_file(job, &packed_bytes);
    uint64_t size = cleat_packed_file_size(file);
    bool sound = file && range_starts_within(job, size) &&
                 deliver_range(job, file, start, length < size - start ? length : size - start);
    cleat_packed_file_close(file);
    return sound;
}
