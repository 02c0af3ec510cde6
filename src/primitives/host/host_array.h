/* The bulk operations on the host: they pick the loops, deal with overlap, and share large arrays among threads.
 * Arguments are valid, and `count` is not 0 for a minimum or a scan. */
#ifndef CLEAT_PRIMITIVES_HOST_HOST_ARRAY_H
#define CLEAT_PRIMITIVES_HOST_HOST_ARRAY_H

#include "primitives/host/loops.h"
#include "primitives/operation.h"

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

/* The operation over no elements. */
cleat_scalars cleat_host_identity(cleat_type type, cleat_operation operation);

void cleat_host_scan(cleat_scan_request request, unsigned threads, void *out, const void *in);

#endif
