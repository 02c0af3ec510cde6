/* How threads share an array. It is cut into pieces by its length alone, so that they do not change a sum. */
#ifndef CLEAT_PRIMITIVES_HOST_PIECES_H
#define CLEAT_PRIMITIVES_HOST_PIECES_H

#include "base/arithmetic.h"
#include "base/threads.h"
#include "runtime/engine.h"

enum { MIN_PIECE_ELEMENTS = 1 << 17, MAX_PIECES = 256 };

/* Below this, waking a thread costs more than it saves. */
#define CLEAT_ARRAY_PARALLEL_BYTES ((size_t)4 << 20)

static inline size_t piece_elements(size_t count) {
    return cleat_divide_up(count, (size_t)MAX_PIECES * MIN_PIECE_ELEMENTS) * MIN_PIECE_ELEMENTS;
}

static inline cleat_status threads_for(size_t bytes, unsigned *threads) {
    size_t allowed = 1;
    cleat_status status = bytes >= CLEAT_ARRAY_PARALLEL_BYTES ? cleat_default_threads(&allowed) : CLEAT_OK;
    *threads = (unsigned)cleat_min(allowed, CLEAT_MAX_THREADS);
    return status;
}

#endif
