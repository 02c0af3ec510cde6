/* Sorting host data on a device that cannot hold all of it. */
#ifndef CLEAT_SORT_PIECES_PIECES_H
#define CLEAT_SORT_PIECES_PIECES_H

#include "sort/request.h"

/* Keys or payloads. `to` is `from` to sort them in place, and NULL to drop them. */
typedef struct cleat_column {
    const cleat_accessor *from, *to;
    size_t item_bytes;
} cleat_column;

/* Without payloads, that column is all zeros; with them the sort is stable. Takes one copy of the columns on the host.
 * If the device fails, columns that are sorted in place hold every key beside its payload, and equal keys in their
 * first order. */
cleat_status cleat_sort_in_pieces(cleat_device *device, cleat_sort_request request, cleat_column keys,
                                  cleat_column payloads, unsigned threads);

#endif
