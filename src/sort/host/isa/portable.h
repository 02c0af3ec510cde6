/* The vector layer for any processor: one lane, so the sort becomes scalar code without branches on keys. */
#ifndef CLEAT_SORT_HOST_ISA_PORTABLE_H
#define CLEAT_SORT_HOST_ISA_PORTABLE_H

#define LANES 1
#include "sort/host/template/vector.h"

INLINE size_t store_split(vec lanes, vec pivot, size_t skipped, key *front, key *back) {
    store(front, lanes);
    store(back - 1, lanes);
    return !skipped && (key)lanes < (key)pivot;
}

INLINE void order_lanes(vec *a, vec *b) {
    key lower = min_key((key)*a, (key)*b);
    *b = (vec)max_key((key)*a, (key)*b);
    *a = (vec)lower;
}

INLINE vec slide_up(vec lanes, size_t distance) {
    (void)distance;
    return lanes;
}

#endif
