/* What a segmented sort is asked to do. */
#ifndef CLEAT_SORT_SEGMENTS_REQUEST_H
#define CLEAT_SORT_SEGMENTS_REQUEST_H

#include "sort/request.h"

typedef struct cleat_segments_request {
    cleat_sort_request keys;
    size_t segments;
    cleat_type offset_type;
    size_t longest; /* no segment is longer: the count of keys, where the host has not seen the offsets */
} cleat_segments_request;

#endif
