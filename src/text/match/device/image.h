/* A dictionary's tables for the kernels, in one piece of host memory. */
#ifndef CLEAT_TEXT_MATCH_DEVICE_IMAGE_H
#define CLEAT_TEXT_MATCH_DEVICE_IMAGE_H

#include "text/match/dictionary.h"
#include "text/match/kernels/layout.h"

typedef struct cleat_image_shape {
    match_tables tables; /* its `shorter_at` is for the first kind of border; the others follow */
    size_t bytes;
    size_t move_bytes;
    bool has_nodes;
} cleat_image_shape;

/* The caller frees `*memory`. The first states get rows, within `row_bytes`. */
cleat_status cleat_match_image(const cleat_dictionary *dictionary, size_t row_bytes, cleat_image_shape *shape,
                               void **memory);

#endif
