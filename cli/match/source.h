/* A text to search. Unlike an `input`, it may be a live pipe, and a failure to read it does not end the process. */
#ifndef CLEAT_CLI_MATCH_SOURCE_H
#define CLEAT_CLI_MATCH_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* A piece of this size is still in a core's own cache when it is searched. */
enum { CACHED_PIECE_BYTES = 128 << 10 };

/* A read whose file offset and address differ within a page can take five times as long, as on AMD's Zen 3. */
enum { READ_ALIGNMENT_BYTES = 4 << 10 };

typedef struct text_source {
    const char *name;
    bool among_several;
    int descriptor;
    struct stat file;

    uint64_t position; /* of the next byte, from where the text starts */
    bool positioned;   /* read at `position`, so that copies of this struct may share a regular file */
    bool watch_reader; /* exit with 0 if standard output's reader goes away during a wait */
    bool ended;
    int error; /* the errno that ended the text, or 0 */

    struct text_unpacker *unpacker; /* takes over if the first bytes are those of packed data */
    bool is_packed;
    const char *damage; /* what ended a packed text, or NULL */
} text_source;

/* Waits for one byte, and takes what more there is without waiting. Returns 0 at the end. */
size_t read_text_piece(text_source *source, char *to, size_t size);

/* The same for the bytes as they are stored, packed or not. */
size_t read_stored_piece(text_source *source, char *to, size_t size);

/* Leaves a file that can seek at `position`, for the next process that reads it. */
void give_back_text(const text_source *source, uint64_t position);

uint64_t count_newlines(const char *text, size_t size);

#endif
