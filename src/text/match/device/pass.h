/* One pass of the kernels over a window of text that is on the device. */
#ifndef CLEAT_TEXT_MATCH_DEVICE_PASS_H
#define CLEAT_TEXT_MATCH_DEVICE_PASS_H

#include "text/match/device/resident.h"
#include "text/match/results.h"

typedef struct cleat_device_pass {
    cleat_device *device;
    const cleat_match_tuning *tuning;
    const cleat_resident *resident;
    cleat_results *results;
    cl_mem matches; /* unless NULL, receives them from place `results->total` up to `capacity` */
    size_t capacity;
} cleat_device_pass;

/* The window's first byte is at `offset` in `text`; the window's own `text` is needed only to find lines.
 * It may search up to 1 GiB. Returns when the device is done. */
cleat_status cleat_device_pass_run(const cleat_device_pass *pass, cl_mem text, size_t offset,
                                   const cleat_window *window);

#endif
