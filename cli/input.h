/* A file or standard input, read once from front to back. Every error ends the process. */
#ifndef CLEAT_CLI_INPUT_H
#define CLEAT_CLI_INPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#include "buffer.h"

enum { INPUT_HEAD_BYTES = 4096 };

typedef struct input {
    const char *name; /* for messages */
    int descriptor;
    struct stat file;
    uint64_t size; /* 0 if unknown */
    bool ended;

    /* The first bytes, for telling the format. input_read returns them too. */
    char head[INPUT_HEAD_BYTES];
    size_t head_size;
    size_t head_used;
} input;

/* NULL and "-" are standard input. Reads nothing. */
void input_open(input *source, const char *path);

/* The same, but a failure sets errno. */
bool input_try_open(input *source, const char *path);

/* Fills `head`. It must come before any read. */
void input_peek(input *source);

/* Returns less than `size` only at the end. What it reads counts as progress. */
size_t input_read(input *source, void *to, size_t size);

/* Waits for one byte, and takes what more there is without waiting. Returns 0 at the end. Not after input_peek. */
size_t input_read_ready(input *source, void *to, size_t size);

void input_close(input *source);

/* Appends all of a file or of standard input, and returns its name for messages. */
const char *read_whole_file(const char *path, buffer *to);

#endif
