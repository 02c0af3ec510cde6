/* The inner loops of the bulk operations: a table for each instruction set and element type. */
#ifndef CLEAT_PRIMITIVES_HOST_LOOPS_H
#define CLEAT_PRIMITIVES_HOST_LOOPS_H

#include <stdbool.h>

#include <cleat/scan.h>

typedef enum cleat_update {
    CLEAT_UPDATE_FILL,
    CLEAT_UPDATE_COPY,
    CLEAT_UPDATE_ADD,
    CLEAT_UPDATE_SUBTRACT,
    CLEAT_UPDATE_MULTIPLY,
    CLEAT_UPDATE_SCALE,
    CLEAT_UPDATE_MULTIPLY_ADD,
    CLEAT_UPDATE_COUNT
} cleat_update;

/* Room for one element or total, or for a least and a greatest element side by side. */
typedef union cleat_scalars {
    uint64_t integers[2];
    double floats[2];
} cleat_scalars;

/* `in` is `out`, or does not overlap it. */
typedef void cleat_update_loop(void *out, const void *in, size_t count, const cleat_scalars *scalar);

/* Only a dot product reads `b`. */
typedef void cleat_reduce_loop(const void *a, const void *b, size_t count, void *result);

/* Carries `running` over the elements. It is an element, but for a sum of floats a double, to which the elements' own
 * total is added last. `out` is `in`, or does not overlap it, or is NULL. */
typedef void cleat_scan_loop(void *out, const void *in, size_t count, bool exclusive, cleat_scalars *running);

typedef struct cleat_loops {
    size_t element_bytes;
    cleat_update_loop *update[CLEAT_UPDATE_COUNT];
    cleat_reduce_loop *sum, *dot, *min_max;
    cleat_scan_loop *scan[CLEAT_MAX + 1];
} cleat_loops;

/* Those of the best instruction set that the machine has. */
const cleat_loops *cleat_loops_for(cleat_type type);

/* Each is indexed by cleat_type. */
extern const cleat_loops *const cleat_loops_portable[], *const cleat_loops_avx2[], *const cleat_loops_avx512[];

#endif
