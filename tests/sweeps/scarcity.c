#include "scarcity.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "support/test.h"

enum { MAX_BLOCKS = 4096 };

static atomic_bool watching, lasting, struck;
static atomic_long countdown;
static atomic_int threads_left = INT32_MAX;
static atomic_uint threads_refused;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t block_count;
static struct {
    uintptr_t start;
    size_t bytes;
} blocks[MAX_BLOCKS];

void fail_allocation(unsigned nth, bool lasts) {
    countdown = nth;
    lasting = lasts;
}

bool restore_memory(void) {
    countdown = 0;
    return atomic_exchange(&struck, false);
}

void watch_allocations(bool is_watching) {
    watching = is_watching;
}

size_t watched_bytes(void) {
    size_t sum = 0;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < block_count; i++)
        sum += blocks[i].bytes;
    pthread_mutex_unlock(&lock);
    return sum;
}

unsigned allow_threads(int count) {
    threads_left = count;
    return atomic_exchange(&threads_refused, 0);
}

static bool runs_out(void) {
    if (!watching || !(atomic_fetch_sub(&countdown, 1) == 1 || (lasting && struck)))
        return false;
    errno = ENOMEM;
    struck = true;
    return true;
}

static void *note(void *memory, size_t bytes) {
    if (!memory || !watching)
        return memory;
    pthread_mutex_lock(&lock);
    assert_true(block_count < MAX_BLOCKS);
    blocks[block_count].start = (uintptr_t)memory;
    blocks[block_count++].bytes = bytes;
    pthread_mutex_unlock(&lock);
    return memory;
}

/* A mapping may be given back from either end. */
static void forget(uintptr_t start, size_t bytes) {
    pthread_mutex_lock(&lock);
    for (size_t i = block_count; i--;) {
        if (start - blocks[i].start >= blocks[i].bytes)
            continue;
        size_t part = bytes < blocks[i].bytes ? bytes : blocks[i].bytes;
        blocks[i].start += start == blocks[i].start ? part : 0;
        if ((blocks[i].bytes -= part) == 0)
            blocks[i] = blocks[--block_count];
        break;
    }
    pthread_mutex_unlock(&lock);
}

/* The linker refuses a hidden one if a shared library names the function too, though it leaves that library alone. */
#define WRAP(type, name, ...)                                                                                          \
    type __real_##name(__VA_ARGS__);                                                                                   \
    CLEAT_EXPORT type __wrap_##name(__VA_ARGS__);                                                                      \
    type __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t bytes) {
    return runs_out() ? NULL : note(__real_malloc(bytes), bytes);
}

WRAP(void *, calloc, size_t count, size_t bytes) {
    return runs_out() ? NULL : note(__real_calloc(count, bytes), count * bytes);
}

WRAP(char *, strndup, const char *text, size_t most) {
    return runs_out() ? NULL : note(__real_strndup(text, most), strnlen(text, most) + 1);
}

WRAP(int, asprintf, char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = runs_out() ? -1 : vasprintf(text, format, arguments);
    va_end(arguments);
    note(length < 0 ? NULL : *text, (size_t)length + 1);
    return length;
}

WRAP(void *, realloc, void *memory, size_t bytes) {
    if (runs_out())
        return NULL;
    forget((uintptr_t)memory, SIZE_MAX);
    return note(__real_realloc(memory, bytes), bytes);
}

WRAP(int, posix_memalign, void **memory, size_t alignment, size_t bytes) {
    int error = runs_out() ? ENOMEM : __real_posix_memalign(memory, alignment, bytes);
    note(error ? NULL : *memory, bytes);
    return error;
}

WRAP(void, free, void *memory) {
    forget((uintptr_t)memory, SIZE_MAX);
    __real_free(memory);
}

WRAP(void *, mmap64, void *at, size_t bytes, int protection, int flags, int file, off_t offset) {
    void *memory = runs_out() ? MAP_FAILED : __real_mmap64(at, bytes, protection, flags, file, offset);
    return memory == MAP_FAILED ? memory : note(memory, bytes);
}

WRAP(int, munmap, void *memory, size_t bytes) {
    forget((uintptr_t)memory, bytes);
    return __real_munmap(memory, bytes);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    if (atomic_fetch_sub(&threads_left, 1) > 0)
        return __real_pthread_create(thread, attributes, run, argument);
    threads_refused++;
    return EAGAIN;
}
