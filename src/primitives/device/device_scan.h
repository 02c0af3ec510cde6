/* Scans and reductions on an OpenCL device. */
#ifndef CLEAT_PRIMITIVES_DEVICE_DEVICE_SCAN_H
#define CLEAT_PRIMITIVES_DEVICE_DEVICE_SCAN_H

#include "primitives/operation.h"
#include "runtime/kernel_set.h"

typedef struct cleat_scan_buffers {
    cl_mem out, in;
    size_t out_offset, in_offset; /* in elements; for a reduction, `out_offset` counts results */
} cleat_scan_buffers;

/* Each adds at least one command to the chain, and never waits. A command that is refused shows in the chain. */
cleat_status cleat_device_scan(cleat_device *device, cleat_chain *chain, cleat_scan_buffers buffers,
                               cleat_scan_request request);
cleat_status cleat_device_reduce(cleat_device *device, cleat_chain *chain, cleat_scan_buffers buffers,
                                 cleat_scan_request request);

#endif
