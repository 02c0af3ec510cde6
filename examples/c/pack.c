/* Packs a log, unpacks it, and reads one line of it without the rest.
 *
 *   cc pack.c -lcleat */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cleat/cleat.h>

enum { LINES = 20000, LINE_BYTES = 32 };

static char text[LINES * LINE_BYTES + 1], back[LINES * LINE_BYTES];

/* With pread in place of memcpy, this reads a file. */
static int read_packed(void *packed, size_t offset, void *to, size_t bytes) {
    memcpy(to, (const char *)packed + offset, bytes);
    return 0;
}

int main(void) {
    size_t bytes = 0, packed_bytes = 0, back_bytes = 0;
    for (int i = 0; i < LINES; i++)
        bytes += (size_t)sprintf(text + bytes, "request %05d was served: %5s\n", i, i % 7 ? "ok" : "late");
    size_t capacity = cleat_pack_bound(NULL, 0, bytes);
    void *packed = malloc(capacity);
    cleat_packed_file *file = NULL;
    char line[LINE_BYTES];

    const cleat_accessor source = {packed, read_packed, NULL, NULL, NULL};

    /* With no dictionary given, one is trained on the text and stored with it. */
    cleat_status status = cleat_pack(NULL, NULL, 0, text, bytes, packed, capacity, &packed_bytes);
    if (status == CLEAT_OK)
        status = cleat_unpack(NULL, NULL, packed, packed_bytes, back, sizeof back, &back_bytes);
    if (status == CLEAT_OK)
        status = cleat_packed_file_open(&source, packed_bytes, NULL, &file);
    if (status == CLEAT_OK)
        status = cleat_packed_file_read(NULL, file, 12345 * LINE_BYTES, line, sizeof line);
    if (status == CLEAT_OK)
        printf("%zu bytes packed to %zu; line 12345 is: %.*s", bytes, packed_bytes, LINE_BYTES, line);
    else
        fprintf(stderr, "%s\n", cleat_last_error());

    cleat_packed_file_close(file);
    free(packed);
    return status == CLEAT_OK && back_bytes == bytes && memcmp(back, text, bytes) == 0 ? 0 : 1;
}
