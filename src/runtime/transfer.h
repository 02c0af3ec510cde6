/* Large copies between host memory and a buffer, with the host's copying and the device's overlapped. */
#ifndef CLEAT_RUNTIME_TRANSFER_H
#define CLEAT_RUNTIME_TRANSFER_H

#include <cleat/accessor.h>

#include "runtime/device.h"

/* The most staging memory that one transfer takes. */
#define CLEAT_STAGING_BYTES ((size_t)60 << 20)

/* The first `bytes` of `host`, and the same number of `buffer` from `offset`. */
typedef struct cleat_transfer {
    cleat_device *device;
    cl_command_queue queue; /* if it is out of order, the caller puts a barrier first */
    cl_mem buffer;
    size_t offset, bytes;
    const cleat_accessor *host;
    unsigned threads;
} cleat_transfer;

/* Each returns when the copy has ended; after a failure any part of it may have been done. No call of the accessor
 * spans a call of the driver. Thread-safe. */
cleat_status cleat_upload(const cleat_transfer *transfer);
cleat_status cleat_download(const cleat_transfer *transfer);

/* The same, but through the slots even where the buffer could be mapped. */
cleat_status cleat_upload_staged(const cleat_transfer *transfer);
cleat_status cleat_download_staged(const cleat_transfer *transfer);

/* An upload that also leaves the bytes in `snapshot`. If that is pinned, the device reads straight from it. */
cleat_status cleat_upload_keeping(const cleat_transfer *transfer, void *snapshot, bool is_pinned);

#endif
