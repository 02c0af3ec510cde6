/* Host memory that has no fixed address, such as an array on a garbage-collected heap. */
#ifndef CLEAT_ACCESSOR_H
#define CLEAT_ACCESSOR_H

#include <cleat/types.h>

/* Cleat copies such memory in pieces of at most CLEAT_PIECE_BYTES. Offsets and sizes count bytes, and cover whole
 * elements. Each function returns 0 for success. */
typedef struct cleat_accessor {
    void *context;
    int (*read)(void *context, size_t offset, void *to, size_t bytes);
    int (*write)(void *context, size_t offset, const void *from, size_t bytes);

    /* Without these two, only the calling thread copies. With them Cleat's own threads join in, on disjoint pieces:
     * each calls `enter` before its first piece and `leave` after its last. One whose `enter` fails stays out.
     * The calling thread calls neither. */
    int (*enter)(void *context);
    void (*leave)(void *context);
} cleat_accessor;

#define CLEAT_PIECE_BYTES ((size_t)1 << 20)

#endif
