/* Counts the blocks that Cleat's own libraries have allocated and not freed. The process's total would not do: PoCL's
 * LLVM keeps a little of every program, and the JVM of every class loader. For LD_PRELOAD, in front of glibc. */
#include "blocks.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <cleat/types.h>

void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_realloc(void *block, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *block);

enum { MOST_BLOCKS = 1 << 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks[MOST_BLOCKS];
static size_t block_count;

static bool is_cleats(void *code) {
    struct dl_find_object found;
    return _dl_find_object(code, &found) == 0 && strstr(found.dlfo_link_map->l_name, "/libcleat");
}

static void *note(void *block, void *caller) {
    if (!block || !is_cleats(caller))
        return block;
    pthread_mutex_lock(&lock);
    if (block_count == MOST_BLOCKS)
        abort();
    blocks[block_count++] = block;
    pthread_mutex_unlock(&lock);
    return block;
}

static void forget(const void *block) {
    pthread_mutex_lock(&lock);
    for (size_t i = block_count; i--;)
        if (blocks[i] == block)
            blocks[i] = blocks[--block_count];
    pthread_mutex_unlock(&lock);
}

size_t count_cleats_blocks(void) {
    pthread_mutex_lock(&lock);
    size_t count = block_count;
    pthread_mutex_unlock(&lock);
    return count;
}

CLEAT_EXPORT void *malloc(size_t bytes) {
    return note(__libc_malloc(bytes), __builtin_return_address(0));
}

CLEAT_EXPORT void *calloc(size_t count, size_t bytes) {
    return note(__libc_calloc(count, bytes), __builtin_return_address(0));
}

CLEAT_EXPORT void *realloc(void *block, size_t bytes) {
    forget(block);
    return note(__libc_realloc(block, bytes), __builtin_return_address(0));
}

CLEAT_EXPORT int posix_memalign(void **block, size_t alignment, size_t bytes) {
    *block = note(__libc_memalign(alignment, bytes), __builtin_return_address(0));
    return *block ? 0 : ENOMEM;
}

CLEAT_EXPORT void free(void *block) {
    forget(block);
    __libc_free(block);
}
