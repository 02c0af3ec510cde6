/* The shape of the matcher's work on a device. */
#ifndef CLEAT_TEXT_MATCH_DEVICE_TUNING_H
#define CLEAT_TEXT_MATCH_DEVICE_TUNING_H

#include "runtime/device.h"

typedef struct cleat_match_tuning {
    unsigned items, groups_per_unit;
    unsigned local_bytes; /* of the automaton's rows */
    unsigned chunk_bytes; /* for one item, in a long text with short words */
    bool has_ptx, probe;
    unsigned row_bytes;                  /* states past so many bytes of rows list just their children */
    unsigned window_bytes, upload_bytes; /* searched at once: of a buffer, and of host memory */
    unsigned batch_hits;
} cleat_match_tuning;

/* The table's row for a device, within the device's memory and the engine's limit on that. */
cleat_match_tuning cleat_match_tuning_for(const cleat_device *device);

#endif
