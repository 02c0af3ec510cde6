/* One round trip of host data, with a sort at the far end. */
#ifndef CLEAT_SORT_PIECES_TRIP_H
#define CLEAT_SORT_PIECES_TRIP_H

#include "runtime/kernel_set.h"
#include "runtime/round_trip.h"

/* Adds the sort to the chain. It has a buffer for each array of the cargo. */
typedef cleat_status (*cleat_uploaded_sort)(const void *request, cleat_device *device, cleat_chain *chain,
                                            const cl_mem *buffers);

/* Fails as cleat_round_trip does. */
cleat_status cleat_sort_trip(cleat_device *device, const cleat_cargo *cargo, size_t count, unsigned threads,
                             cleat_uploaded_sort sort, const void *request);

#endif
