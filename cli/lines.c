#include "lines.h"

#include <string.h>

/* A chunk, and what is parsed from it, stay in a core's own cache. */
enum { CHUNK_BYTES = 256 << 10 };

void lines_open(line_reader *reader, input *source) {
    *reader = (line_reader){.source = source, .encoding = detect_encoding(source->head, source->head_size)};
    char mark[4];
    input_read(source, mark, reader->encoding.mark_bytes);
}

static size_t decode_more(line_reader *reader, char *to) {
    buffer *raw = &reader->undecoded;
    size_t wanted = CHUNK_BYTES / UTF8_GROWTH - raw->size, used = 0;
    size_t got = input_read(reader->source, buffer_room(raw, wanted), wanted);
    raw->size += got;
    size_t size = convert_to_utf8(reader->encoding, raw->bytes, raw->size, got < wanted, to, &used);
    raw->size -= used;
    memmove(raw->bytes, raw->bytes + used, raw->size);
    return size;
}

/* Appends some text, and returns false if there was none. */
static bool read_more(line_reader *reader, buffer *chunk) {
    size_t before = chunk->size;
    size_t held = reader->held.size - reader->held_from;
    if (held) {
        size_t size = held < CHUNK_BYTES ? held : CHUNK_BYTES;
        buffer_append(chunk, reader->held.bytes + reader->held_from, size);
        reader->held_from += size;
    }
    if (held < CHUNK_BYTES) {
        char *to = buffer_room(chunk, CHUNK_BYTES);
        chunk->size +=
            reader->encoding.unit_bytes == 1 ? input_read(reader->source, to, CHUNK_BYTES) : decode_more(reader, to);
    }
    return chunk->size > before;
}

/* The size of the chunk's whole lines, or 0 if none ends at `from` or later. A last CR may be half of a CR LF. */
static size_t whole_lines(const buffer *chunk, size_t from) {
    size_t end = chunk->size - (chunk->bytes[chunk->size - 1] == '\r');
    while (end > from && !is_line_end(chunk->bytes[end - 1]))
        end--;
    return end > from ? end : 0;
}

bool lines_read(line_reader *reader, buffer *chunk) {
    size_t whole = 0;
    chunk->size = 0;
    for (size_t searched = 0; !whole && read_more(reader, chunk); searched = chunk->size - 1)
        whole = whole_lines(chunk, searched);
    if (whole) {
        lines_give_back(reader, chunk->bytes + whole, chunk->size - whole);
        chunk->size = whole;
    } else if (chunk->size) {
        buffer_append(chunk, "\n", 1);
    }
    memset(buffer_room(chunk, LINE_PADDING_BYTES), 0, LINE_PADDING_BYTES);
    return chunk->size > 0;
}

void lines_give_back(line_reader *reader, const char *text, size_t size) {
    buffer *held = &reader->held;
    if (size > reader->held_from) {
        size_t rest = held->size - reader->held_from;
        buffer_room(held, size - reader->held_from);
        memmove(held->bytes + size, held->bytes + reader->held_from, rest);
        held->size = size + rest;
        reader->held_from = size;
    }
    reader->held_from -= size;
    if (size)
        memcpy(held->bytes + reader->held_from, text, size);
}

void lines_close(line_reader *reader) {
    buffer_free(&reader->undecoded);
    buffer_free(&reader->held);
}
