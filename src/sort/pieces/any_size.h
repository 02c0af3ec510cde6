/* Sorts of host data by way of a device: whole if it fits, and else in pieces. */
#ifndef CLEAT_SORT_PIECES_ANY_SIZE_H
#define CLEAT_SORT_PIECES_ANY_SIZE_H

#include "sort/stable/request.h"

/* As cleat_device_sort, but a failure may leave the keys in another order. */
cleat_status cleat_device_sort_any(cleat_device *device, const cleat_accessor *keys, cleat_sort_request request,
                                   unsigned threads);

/* As cleat_device_stable, but a failure may leave the pairs in another order, with equal keys in their first. */
cleat_status cleat_device_stable_any(cleat_device *device, const cleat_accessor *keys, const cleat_accessor *values,
                                     cleat_stable_request request, unsigned threads);

#endif
