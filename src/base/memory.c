#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE_BYTES = 64, HUGE_PAGE_BYTES = 2 << 20 };

void *cleat_allocate(size_t bytes) {
    return malloc(bytes ? bytes : 1);
}

void *cleat_allocate_zeroed(size_t count, size_t element_bytes) {
    return count && element_bytes ? calloc(count, element_bytes) : calloc(1, 1);
}

void *cleat_reallocate(void *memory, size_t bytes) {
    return realloc(memory, bytes ? bytes : 1);
}

char *cleat_copy_string(const char *text) {
    size_t bytes = strlen(text) + 1;
    char *copy = cleat_allocate(bytes);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

#ifdef _WIN32

/* Its C library takes large blocks straight from the system. Huge pages take a privilege that users lack. */
void *cleat_allocate_bulk(size_t bytes) {
    return bytes < SIZE_MAX / 2 ? _aligned_malloc(bytes ? bytes : 1, CACHE_LINE_BYTES) : NULL;
}

void cleat_free_bulk(void *memory, size_t bytes) {
    (void)bytes;
    _aligned_free(memory);
}

#else

static size_t whole_huge_pages(size_t bytes) {
    return (bytes + HUGE_PAGE_BYTES - 1) & ~(size_t)(HUGE_PAGE_BYTES - 1);
}

void *cleat_allocate_bulk(size_t bytes) {
    if (bytes < HUGE_PAGE_BYTES) {
        void *memory = NULL;
        return posix_memalign(&memory, CACHE_LINE_BYTES, bytes ? bytes : 1) == 0 ? memory : NULL;
    }
    if (bytes >= SIZE_MAX / 2)
        return NULL;

    /* Only aligned ranges get huge pages, so map one more and trim both ends. */
    size_t kept = whole_huge_pages(bytes);
    char *mapped = mmap(NULL, kept + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    size_t head = -(uintptr_t)mapped % HUGE_PAGE_BYTES;
    if (head)
        munmap(mapped, head);
    munmap(mapped + head + kept, HUGE_PAGE_BYTES - head);
#ifdef MADV_HUGEPAGE
    madvise(mapped + head, kept, MADV_HUGEPAGE);
#endif
    return mapped + head;
}

void cleat_free_bulk(void *memory, size_t bytes) {
    if (bytes < HUGE_PAGE_BYTES)
        free(memory);
    else if (memory)
        munmap(memory, whole_huge_pages(bytes));
}

#endif
