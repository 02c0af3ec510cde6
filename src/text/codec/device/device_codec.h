/* Runs of blocks on a device. Each call returns when its work has ended, and is thread-safe. */
#ifndef CLEAT_TEXT_CODEC_DEVICE_DEVICE_CODEC_H
#define CLEAT_TEXT_CODEC_DEVICE_DEVICE_CODEC_H

#include "runtime/device.h"
#include "text/codec/run.h"

/* Runs in host memory, of any length. The results are as in backend.h. */
cleat_status cleat_device_pack(cleat_device *device, const cleat_pack_run *run, unsigned threads, size_t *written);
cleat_status cleat_device_unpack(cleat_device *device, const cleat_unpack_run *run, unsigned threads, size_t *sound);

/* A byte of a buffer. */
typedef struct cleat_spot {
    cl_mem buffer;
    size_t offset;
} cleat_spot;

/* The calls below take this in place of the run's two pointers. The queue may be out of order. */
typedef struct cleat_route {
    cleat_device *device;
    cl_command_queue queue;
    cleat_spot from, to;
} cleat_route;

/* Sets `written` to the bytes of all the records, and writes those that end within `room`. If all do, `heads`, unless
 * NULL, receives a copy of each one's head. */
cleat_status cleat_device_pack_resident(const cleat_pack_run *run, cleat_route route, size_t room, uint8_t *heads,
                                        size_t *written);

/* Here the heads in the buffer need not be the run's. A block with another is not sound, and if it is the first such,
 * sets `has_other_head`. */
cleat_status cleat_device_unpack_resident(const cleat_unpack_run *run, cleat_route route, size_t *sound,
                                          bool *has_other_head);

#endif
