/* Changing host memory in place by way of a device, without ever putting it at risk. */
#ifndef CLEAT_RUNTIME_ROUND_TRIP_H
#define CLEAT_RUNTIME_ROUND_TRIP_H

#include <cleat/accessor.h>

#include "runtime/device.h"

/* Enqueues the work on `data`, on the in-order `queue`. */
typedef cleat_status (*cleat_device_work)(void *context, cl_command_queue queue, cl_mem data);

/* Uploads `bytes`, runs `work`, and downloads the result over the input, with copying and transfers overlapped on up
 * to `threads` threads. If the device fails at any point, the host's bytes are as they were. */
cleat_status cleat_round_trip(cleat_device *device, const cleat_accessor *data, size_t bytes, unsigned threads,
                              cleat_device_work work, void *context);

#endif
