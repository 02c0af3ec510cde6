/* Bytes that grow without being copied, on huge pages once there are enough of them. */
#ifndef CLEAT_CLI_BUFFER_H
#define CLEAT_CLI_BUFFER_H

#include <stddef.h>

/* All zeros is an empty buffer. */
typedef struct buffer {
    char *bytes;
    size_t size;
    size_t capacity;
} buffer;

/* Makes room for `more` bytes after the first `size`, and returns where they start. Fails if memory runs out. */
char *buffer_room(buffer *store, size_t more);

void buffer_append(buffer *store, const void *bytes, size_t size);

void buffer_free(buffer *store);

#endif
