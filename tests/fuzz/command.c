#include "command.h"

#include <iconv.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "encoding.h"
#include "input.h"

/* cmocka has a macro of this name. */
#undef fail
#include "messages.h"

enum { MOST_BUFFERS = 32 };

static jmp_buf refusal;
static char *buffers[MOST_BUFFERS];

static char **slot_of(const char *bytes) {
    for (size_t i = 0; i < MOST_BUFFERS; i++)
        if (buffers[i] == bytes)
            return &buffers[i];
    abort();
}

char *buffer_room(buffer *store, size_t more) {
    if (!store->bytes || more > store->capacity - store->size) {
        char **slot = slot_of(store->bytes);
        store->capacity = store->size + more;
        store->bytes = *slot = realloc(*slot, cleat_max(store->capacity, 1));
        assert_non_null(store->bytes);
    }
    return store->bytes + store->size;
}

void buffer_append(buffer *store, const void *bytes, size_t size) {
    if (size)
        memcpy(buffer_room(store, size), bytes, size);
    store->size += size;
}

void buffer_free(buffer *store) {
    *slot_of(store->bytes) = NULL;
    free(store->bytes);
    *store = (buffer){0};
}

/* Formatting a message reads all its arguments. */
#define FORMAT_MESSAGE(format)                                                                                         \
    do {                                                                                                               \
        char text[1024];                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        assert_in_range(vsnprintf(text, sizeof text, format, arguments), 1, sizeof text - 1);                          \
        va_end(arguments);                                                                                             \
    } while (0)

void notice(const char *format, ...) {
    FORMAT_MESSAGE(format);
}

void fail(const char *format, ...) {
    FORMAT_MESSAGE(format);
    longjmp(refusal, 1);
}

void require_ok(cleat_status status) {
    assert_int_equal(status, CLEAT_OK);
}

void flush_standard_output(void) {}

static bool returns(void (*reader)(blob file), blob file) {
    if (setjmp(refusal))
        return false;
    reader(file);
    return true;
}

bool accepts(void (*reader)(blob file), blob file) {
    int descriptor = memfd_create("input", 0);
    assert_int_equal(pwrite(descriptor, file.at, file.bytes, 0), file.bytes);
    assert_int_equal(dup2(descriptor, STDIN_FILENO), STDIN_FILENO);
    if (descriptor != STDIN_FILENO)
        close(descriptor);
    bool accepted = returns(reader, file);
    for (size_t i = 0; i < MOST_BUFFERS; i++) {
        free(buffers[i]);
        buffers[i] = NULL;
    }
    return accepted;
}

blob decoded(blob file) {
    static const char *const NAMES[2][2] = {{"UTF-16LE", "UTF-16BE"}, {"UTF-32LE", "UTF-32BE"}};
    static iconv_t converters[2][2];
    encoding found = detect_encoding((char *)file.at, cleat_min(file.bytes, INPUT_HEAD_BYTES));
    char *from = (char *)file.at + found.mark_bytes;
    size_t left = file.bytes - found.mark_bytes, room = 2 * left;
    char *text = calloc(room + 1, 1), *to = text;
    if (found.unit_bytes == 1)
        return (blob){memcpy(text, from, left), left};
    iconv_t *converter = &converters[found.unit_bytes / 4][found.big_endian];
    if (!*converter)
        *converter = iconv_open("UTF-8", NAMES[found.unit_bytes / 4][found.big_endian]);
    if (iconv(*converter, &from, &left, &to, &room) != SIZE_MAX)
        return (blob){(uint8_t *)text, (size_t)(to - text)};
    free(text);
    return (blob){0};
}
