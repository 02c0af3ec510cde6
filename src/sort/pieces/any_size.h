/* Sorts of host data by way of a device: whole if it fits, and else in pieces. */
#ifndef CLEAT_SORT_PIECES_ANY_SIZE_H
#define CLEAT_SORT_PIECES_ANY_SIZE_H

#include "sort/stable/request.h"

/* If the device fails the keys are all there: as they were, unless they went in pieces. */
cleat_status cleat_device_sort_any(cleat_device *device, const cleat_accessor *keys, cleat_sort_request request,
                                   unsigned threads);

/* The same for pairs, and equal keys keep their order even then. */
cleat_status cleat_device_stable_any(cleat_device *device, const cleat_accessor *keys, const cleat_accessor *values,
                                     cleat_stable_request request, unsigned threads);

#endif
