/* Sorting segments of host keys by way of a device: all at once if they fit, and else in batches. */
#ifndef CLEAT_SORT_PIECES_BATCHES_H
#define CLEAT_SORT_PIECES_BATCHES_H

#include "sort/segments/request.h"

/* The offsets have been checked. After a failure each segment has its keys, in some order. */
cleat_status cleat_device_segments_any(cleat_device *device, const cleat_accessor *keys, const void *offsets,
                                       cleat_segments_request request, unsigned threads);

#endif
