#include "buffer.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "messages.h"

enum { SMALL_STEP_BYTES = 64 << 10, HUGE_PAGE_BYTES = 2 << 20 };

static void *remap(const buffer *store, size_t capacity) {
#ifdef MREMAP_MAYMOVE
    if (store->bytes)
        return mremap(store->bytes, store->capacity, capacity, MREMAP_MAYMOVE);
#endif
    void *bytes = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes != MAP_FAILED && store->bytes) {
        memcpy(bytes, store->bytes, store->size);
        munmap(store->bytes, store->capacity);
    }
    return bytes;
}

static int grow(buffer *store, size_t capacity) {
    size_t step = capacity < HUGE_PAGE_BYTES ? SMALL_STEP_BYTES : HUGE_PAGE_BYTES;
    capacity = (capacity / step + 1) * step;
    void *bytes = remap(store, capacity);
    if (bytes == MAP_FAILED)
        return -1;
#ifdef MADV_HUGEPAGE
    if (step == HUGE_PAGE_BYTES)
        madvise(bytes, capacity, MADV_HUGEPAGE);
#endif
    store->bytes = bytes;
    store->capacity = capacity;
    return 0;
}

char *buffer_room(buffer *store, size_t more) {
    if (!store->bytes || more > store->capacity - store->size) {
        size_t needed = store->size + more;
        /* Spare room costs only address space, but that may be limited too. */
        if (more > PTRDIFF_MAX - store->size || (grow(store, needed + store->size) != 0 && grow(store, needed) != 0))
            fail("out of memory: cannot hold %zu MiB at once", (needed >> 20) + 1);
    }
    return store->bytes + store->size;
}

void buffer_append(buffer *store, const void *bytes, size_t size) {
    if (size)
        memcpy(buffer_room(store, size), bytes, size);
    store->size += size;
}

void buffer_free(buffer *store) {
    if (store->bytes)
        munmap(store->bytes, store->capacity);
    *store = (buffer){0};
}
