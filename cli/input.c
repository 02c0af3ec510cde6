#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "messages.h"
#include "progress.h"

enum { PIECE_BYTES = 64 << 10 };

bool input_try_open(input *source, const char *path) {
    *source = (input){.name = "standard input", .descriptor = STDIN_FILENO};
    if (path && strcmp(path, "-") != 0) {
        source->name = path;
        source->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    }
    if (source->descriptor < 0 || fstat(source->descriptor, &source->file) != 0)
        return false;
    if (S_ISREG(source->file.st_mode))
        source->size = (uint64_t)source->file.st_size;
    return true;
}

void input_open(input *source, const char *path) {
    if (!input_try_open(source, path))
        fail("cannot open %s: %s", source->name, strerror(errno));
}

static bool await_input(const input *source, int milliseconds) {
    return poll(&(struct pollfd){.fd = source->descriptor, .events = POLLIN}, 1, milliseconds) > 0;
}

/* Waits only for the first `least` bytes. */
static size_t read_at_least(input *source, char *to, size_t least, size_t size) {
    size_t filled = 0;
    while (filled < size && !source->ended && (filled < least || await_input(source, 0))) {
        ssize_t got = read(source->descriptor, to + filled, size - filled);
        if (got >= 0) {
            filled += (size_t)got;
            source->ended = got == 0;
        } else if (errno == EAGAIN) {
            await_input(source, -1);
        } else if (errno != EINTR) {
            fail("cannot read %s: %s", source->name, strerror(errno));
        }
    }
    return filled;
}

void input_peek(input *source) {
    source->head_size = read_at_least(source, source->head, sizeof source->head, sizeof source->head);
}

size_t input_read(input *source, void *to, size_t size) {
    size_t held = source->head_size - source->head_used;
    size_t filled = held < size ? held : size;
    memcpy(to, source->head + source->head_used, filled);
    source->head_used += filled;
    filled += read_at_least(source, (char *)to + filled, size - filled, size - filled);
    progress_advance(filled);
    return filled;
}

size_t input_read_ready(input *source, void *to, size_t size) {
    size_t filled = read_at_least(source, to, 1, size);
    progress_advance(filled);
    return filled;
}

void input_close(input *source) {
    if (source->descriptor != STDIN_FILENO)
        close(source->descriptor);
    source->descriptor = -1;
}

const char *read_whole_file(const char *path, buffer *to) {
    input source;
    input_open(&source, path);
    /* A byte more than its size finds a file's end, unless it has grown. */
    size_t wanted = source.size < PTRDIFF_MAX ? (size_t)source.size + 1 : PTRDIFF_MAX;
    for (; !source.ended; wanted = PIECE_BYTES)
        to->size += input_read(&source, buffer_room(to, wanted), wanted);
    input_close(&source);
    return source.name;
}
