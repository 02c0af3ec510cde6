/* Accessors that show other host data in the shape that a round trip needs. Each lives as long as its view. */
#ifndef CLEAT_SORT_PIECES_VIEWS_H
#define CLEAT_SORT_PIECES_VIEWS_H

#include <cleat/accessor.h>

/* What `whole` holds from byte `offset` on. */
typedef struct cleat_tail_view {
    const cleat_accessor *whole;
    size_t offset;
} cleat_tail_view;

cleat_accessor cleat_tail_accessor(cleat_tail_view *view);

/* Items from `source` on, which the view shows from `start` on. */
typedef struct cleat_slice {
    size_t source, start;
} cleat_slice;

/* Slices of `memory`, end to end, to be read. The first starts at 0, and the others ever later. */
typedef struct cleat_joined_view {
    const char *memory;
    size_t item_bytes;
    const cleat_slice *slices;
    size_t slice_count;
} cleat_joined_view;

cleat_accessor cleat_joined_accessor(cleat_joined_view *view);

/* Reads as 0, 1, 2 and so on, in integers of `*index_bytes`: 4 or 8. */
cleat_accessor cleat_counting_accessor(size_t *index_bytes);

#endif
