/* The codec's sizes for each kind of device. */
#ifndef CLEAT_TEXT_CODEC_DEVICE_TUNING_H
#define CLEAT_TEXT_CODEC_DEVICE_TUNING_H

#include "runtime/device.h"

typedef struct cleat_codec_tuning {
    unsigned unpack_items;
    unsigned parse_items, parse_groups_per_unit;
    const char *parse_options; /* for the compiler */
    unsigned seal_items;
    unsigned unpack_blocks, pack_blocks; /* the most in a launch */
    unsigned relay_blocks;               /* the most in a piece of host memory */
    bool has_ptx;                        /* NVIDIA's, whose driver also needs a probe to tell the group size */
} cleat_codec_tuning;

/* Clamped to the device, and to the limit on its pool. */
cleat_codec_tuning cleat_codec_tuning_for(const cleat_device *device);

#endif
