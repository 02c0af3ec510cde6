/* Changing host memory in place by way of a device, without ever putting it at risk. */
#ifndef CLEAT_RUNTIME_ROUND_TRIP_H
#define CLEAT_RUNTIME_ROUND_TRIP_H

#include <cleat/accessor.h>

#include "runtime/device.h"

/* An array that travels. With no `from` it is only a result, and with no `to` only an input. */
typedef struct cleat_cargo {
    const cleat_accessor *from, *to;
    size_t bytes;
} cleat_cargo;

enum { CLEAT_MOST_CARGO = 3 };

/* Enqueues the work on a buffer for each array, on the in-order `queue`. */
typedef cleat_status (*cleat_cargo_work)(void *context, cl_command_queue queue, const cl_mem *buffers);

/* Uploads the arrays, runs `work` and downloads the results, with copying and transfers overlapped on up to `threads`
 * threads. If the device fails at any point, the arrays whose `from` and `to` are one pointer are as they were, and any
 * other `to` is undefined. */
cleat_status cleat_round_trip(cleat_device *device, const cleat_cargo *cargo, size_t count, unsigned threads,
                              cleat_cargo_work work, void *context);

#endif
