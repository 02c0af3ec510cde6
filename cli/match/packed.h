/* Texts that `cleat pack` wrote, unpacked as they are read. Positions and offsets are those of the unpacked text. */
#ifndef CLEAT_CLI_MATCH_PACKED_H
#define CLEAT_CLI_MATCH_PACKED_H

#include <cleat/codec.h>

#include "arguments.h"
#include "buffer.h"
#include "source.h"

/* Serves one text after another. */
typedef struct text_unpacker {
    cleat_engine *host; /* the pieces are searched from host memory, so a device would only send them back */
    cleat_pack_dictionary *shared;

    text_source stored;
    cleat_unpack_stream *stream; /* NULL once it has ended */
    buffer packed, unpacked, damage;
    size_t delivered; /* of `unpacked` */
} text_unpacker;

void unpacker_open(text_unpacker *unpacker, const match_request *request);
void unpacker_close(text_unpacker *unpacker);

/* Whether these bytes are too few to tell. */
bool may_start_packed(const char *head, size_t size);

/* A file with the suffix also counts if one byte of the magic is wrong, or it ends too early: that is damage. */
bool starts_packed(const char *name, const char *head, size_t size);

/* For a regular file that is searched from its start. */
bool is_packed_file(const text_source *source);

/* `head` is all that has been read. */
void begin_unpacking(text_source *source, const char *head, size_t size);

/* As read_text_piece. */
size_t read_unpacked_piece(text_source *source, char *to, size_t size);

#endif
