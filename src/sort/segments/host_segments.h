/* The segmented sort on the host's processors. */
#ifndef CLEAT_SORT_SEGMENTS_HOST_SEGMENTS_H
#define CLEAT_SORT_SEGMENTS_HOST_SEGMENTS_H

#include "sort/segments/request.h"

/* The offsets have been checked, and there is at least one segment. Cannot fail. */
void cleat_host_sort_segments(void *keys, const void *offsets, cleat_segments_request request, unsigned threads);

#endif
