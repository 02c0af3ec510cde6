/* Bulk copies through a cleat_accessor. */
#ifndef CLEAT_BASE_ACCESSOR_H
#define CLEAT_BASE_ACCESSOR_H

#include <cleat/accessor.h>
#include <cleat/status.h>

/* Plain memory as an accessor, open to every thread. */
cleat_accessor cleat_accessor_of(void *memory);

/* Copy the first `bytes`, on up to `threads` threads where the size repays them. */
cleat_status cleat_accessor_read(const cleat_accessor *from, void *to, size_t bytes, unsigned threads);
cleat_status cleat_accessor_write(const cleat_accessor *to, const void *from, size_t bytes, unsigned threads);

#endif
