#include "source.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "encoding.h"
#include "input.h"
#include "messages.h"
#include "packed.h"

static bool has_input(const text_source *source, bool wait) {
    struct pollfd ends[] = {{.fd = source->descriptor, .events = POLLIN},
                            {.fd = source->watch_reader ? STDOUT_FILENO : -1}};
    int ready = poll(ends, 2, wait ? -1 : 0);
    if (ends[1].revents & POLLERR)
        exit(0);
    return ready > 0;
}

static void mention_wide_text(const text_source *source, const char *head, size_t size) {
    encoding found = detect_encoding(head, size < INPUT_HEAD_BYTES ? size : INPUT_HEAD_BYTES);
    if (found.unit_bytes > 1)
        notice("%s looks like UTF-%zu, which is searched as bytes; convert it with iconv -f UTF-%zu%s -t UTF-8",
               source->name, 8 * found.unit_bytes, 8 * found.unit_bytes,
               found.mark_bytes   ? ""
               : found.big_endian ? "BE"
                                  : "LE");
}

size_t read_stored_piece(text_source *source, char *to, size_t size) {
    size_t filled = 0;
    while (filled < size && !source->ended) {
        if (!S_ISREG(source->file.st_mode) && !has_input(source, filled == 0) && filled)
            break;
        ssize_t got = source->positioned
                          ? pread(source->descriptor, to + filled, size - filled, (off_t)(source->position + filled))
                          : read(source->descriptor, to + filled, size - filled);
        if (got > 0) {
            filled += (size_t)got;
        } else if (got == 0 || (errno != EINTR && errno != EAGAIN)) {
            source->error = got == 0 ? 0 : errno;
            source->ended = true;
        }
    }
    source->position += filled;
    return filled;
}

size_t read_text_piece(text_source *source, char *to, size_t size) {
    bool first = source->position == 0;
    size_t filled = source->is_packed ? read_unpacked_piece(source, to, size) : read_stored_piece(source, to, size);
    if (!first)
        return filled;
    if (!source->positioned) {
        while (!source->ended && may_start_packed(to, filled))
            filled += read_stored_piece(source, to + filled, size - filled);
        if (starts_packed(source->name, to, filled)) {
            begin_unpacking(source, to, filled);
            filled = read_unpacked_piece(source, to, size);
        }
    }
    mention_wide_text(source, to, filled);
    return filled;
}

void give_back_text(const text_source *source, uint64_t position) {
    if (position < source->position && !source->is_packed)
        lseek(source->descriptor, -(off_t)(source->position - position), SEEK_CUR);
}

uint64_t count_newlines(const char *text, size_t size) {
    /* A block's count fits a byte, which lets the compiler keep it in vector lanes. */
    enum { BLOCK_BYTES = 240 };
    uint64_t count = 0;
    size_t at = 0;
    for (; size - at >= BLOCK_BYTES; at += BLOCK_BYTES) {
        uint8_t in_block = 0;
        for (size_t i = 0; i < BLOCK_BYTES; i++)
            in_block += text[at + i] == '\n';
        count += in_block;
    }
    for (; at < size; at++)
        count += text[at] == '\n';
    return count;
}
