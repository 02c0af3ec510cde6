/* Sorting host data on a device that cannot hold all of it. */
#ifndef CLEAT_SORT_PIECES_PIECES_H
#define CLEAT_SORT_PIECES_PIECES_H

#include "sort/request.h"

/* Keys or payloads. `to` is `from` to sort them in place, and NULL to drop them. */
typedef struct cleat_column {
    const cleat_accessor *from, *to;
    size_t item_bytes;
} cleat_column;

/* Enqueues the sort of the keys in `buffers[0]`, and if there are payloads, moves `buffers[1]` along, stably. */
typedef cleat_status (*cleat_enqueue_piece)(cleat_device *device, cl_command_queue queue, const cl_mem *buffers,
                                            cleat_sort_request request, size_t payload_bytes, cl_event *done);

typedef struct cleat_piecewise_sort {
    cleat_device *device;
    cleat_sort_request request;
    cleat_column keys, payloads; /* without payloads, those are all zeros */
    cleat_enqueue_piece enqueue;
    unsigned threads;
} cleat_piecewise_sort;

/* Takes one copy of the columns on the host. If the device fails, columns that are sorted in place hold every key
 * beside its payload, and equal keys in their first order. */
cleat_status cleat_sort_in_pieces(const cleat_piecewise_sort *sort);

#endif
