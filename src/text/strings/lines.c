/* String tables from lines of text. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "text/strings/table.h"

enum { FIRST_READ_BYTES = 64 << 10 };

static const char BYTE_ORDER_MARK[3] = {'\xef', '\xbb', '\xbf'};

static size_t count_lines(const char *text, size_t bytes) {
    size_t endings = 0;
    for (size_t i = 0; i < bytes; i++)
        endings += text[i] == '\n';
    return endings + (bytes && text[bytes - 1] != '\n');
}

/* `room` becomes the table's bytes. It may be `text` itself, since lines only move towards the start. */
static cleat_status split(const char *text, size_t bytes, char *room, cleat_string_table **table) {
    if (bytes >= sizeof BYTE_ORDER_MARK && memcmp(text, BYTE_ORDER_MARK, sizeof BYTE_ORDER_MARK) == 0) {
        text += sizeof BYTE_ORDER_MARK;
        bytes -= sizeof BYTE_ORDER_MARK;
    }
    cleat_status status = cleat_string_table_start(room, bytes, room ? count_lines(text, bytes) : 0, table);
    for (size_t start = 0; status == CLEAT_OK && start < bytes;) {
        const char *line = text + start;
        const char *ending = memchr(line, '\n', bytes - start);
        size_t length = ending ? (size_t)(ending - line) : bytes - start;
        start += length + 1;
        cleat_string_table_append(*table, line, length - (ending && length && ending[-1] == '\r'));
    }
    return status;
}

cleat_status cleat_string_table_split_lines(const void *text, size_t bytes, cleat_string_table **table) {
    cleat_status status = cleat_string_table_clear(table);
    if (status != CLEAT_OK)
        return status;
    if (!text && bytes)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "text is NULL, with a size of %zu", bytes);
    if (bytes > PTRDIFF_MAX)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%zu bytes of text are more than memory can hold", bytes);
    return split(text, bytes, cleat_allocate(bytes), table);
}

/* Returns errno, or 0. The size is only a hint: a pipe has none, and a file may grow. The caller frees `*text`. */
static int read_all(int file, char **text, size_t *bytes) {
    struct stat facts;
    uint64_t first = fstat(file, &facts) == 0 && facts.st_size > 0 ? (uint64_t)facts.st_size + 1 : FIRST_READ_BYTES;
    if (first > PTRDIFF_MAX)
        return ENOMEM;
    for (size_t capacity = 0;;) {
        if (*bytes == capacity) {
            capacity = capacity ? 2 * capacity : (size_t)first;
            char *larger = cleat_reallocate(*text, capacity);
            if (!larger)
                return ENOMEM;
            *text = larger;
        }
        ssize_t got = read(file, *text + *bytes, capacity - *bytes);
        if (got == 0)
            return 0;
        if (got > 0)
            *bytes += (size_t)got;
        else if (errno != EINTR)
            return errno;
    }
}

cleat_status cleat_string_table_read_lines(const char *path, cleat_string_table **table) {
    cleat_status status = cleat_string_table_clear(table);
    if (status != CLEAT_OK)
        return status;
    if (!path)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "path is NULL");
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return cleat_fail(CLEAT_ERROR_FILE, "%s: %s", path, strerror(errno));
    char *text = NULL;
    size_t bytes = 0;
    int error = read_all(file, &text, &bytes);
    close(file);
    if (!error)
        return split(text, bytes, text, table);
    free(text);
    return cleat_fail(error == ENOMEM ? CLEAT_ERROR_MEMORY : CLEAT_ERROR_FILE, "%s: %s", path, strerror(error));
}
