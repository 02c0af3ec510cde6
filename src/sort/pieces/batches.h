/* Sorting segments of host keys on a device that cannot hold all of them. */
#ifndef CLEAT_SORT_PIECES_BATCHES_H
#define CLEAT_SORT_PIECES_BATCHES_H

#include "sort/segments/request.h"

/* As cleat_device_sort_segments, for any number of keys. After a failure each segment has its keys, in some order. */
cleat_status cleat_device_sort_any_segments(cleat_device *device, const cleat_accessor *keys, const void *offsets,
                                            cleat_segments_request request, unsigned threads);

#endif
