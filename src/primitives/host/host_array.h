/* The bulk operations on the host: they pick the loops, deal with overlap, and share large arrays among threads.
 * Arguments are valid, and `count` is not 0 for a minimum. */
#ifndef CLEAT_PRIMITIVES_HOST_HOST_ARRAY_H
#define CLEAT_PRIMITIVES_HOST_HOST_ARRAY_H

#include "primitives/host/loops.h"

/* Below this, waking a thread costs more than it saves. */
#define CLEAT_ARRAY_PARALLEL_BYTES ((size_t)4 << 20)

typedef struct cleat_array_job {
    cleat_type type;
    size_t count;
    unsigned threads;
} cleat_array_job;

/* An update that reads no second array is given `out` as `in`. */
void cleat_host_update(cleat_array_job job, cleat_update update, void *out, const void *in,
                       const cleat_scalars *scalar);

/* A sum if `b` is NULL, else a dot product. */
cleat_scalars cleat_host_total(cleat_array_job job, const void *a, const void *b);

cleat_scalars cleat_host_min_max(cleat_array_job job, const void *in);

#endif
