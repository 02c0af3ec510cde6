/* Every host allocation of the library goes through here. All return NULL on failure, and set no message. */
#ifndef CLEAT_BASE_MEMORY_H
#define CLEAT_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#include "base/arithmetic.h"

/* These are released with free. */
void *cleat_allocate(size_t bytes);
void *cleat_allocate_zeroed(size_t count, size_t element_bytes);
void *cleat_reallocate(void *memory, size_t bytes);
char *cleat_copy_string(const char *text);

/* Room for bulk data, not zeroed, aligned to a cache line. A large block asks for huge pages, which take far fewer
 * faults to fill, and goes back to the system when released. */
void *cleat_allocate_bulk(size_t bytes);
void cleat_free_bulk(void *memory, size_t bytes);

/* What C aligns a number of this size to, and so all that a caller can be asked for: on 32-bit x86, at most 4. */
static inline size_t cleat_alignment_of(size_t number_bytes) {
    return cleat_min(number_bytes, _Alignof(uint64_t));
}

#endif
