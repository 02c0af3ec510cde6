/* The shape of the sort's kernels on a device. */
#ifndef CLEAT_SORT_DEVICE_TUNING_H
#define CLEAT_SORT_DEVICE_TUNING_H

#include "runtime/device.h"

/* One program: "partition" has the kernels that split keys into bins, "tile" those that sort in local memory. */
typedef struct cleat_program_shape {
    unsigned items;           /* in a work-group; a power of two */
    unsigned registers;       /* a cap for NVIDIA's compiler, or 0 */
    unsigned groups_per_unit; /* the most that one launch has for each compute unit */
} cleat_program_shape;

typedef struct cleat_sort_tuning {
    cleat_program_shape partition, tile;
    unsigned item_keys;             /* of a partition's tile; a multiple of 4 */
    unsigned count_groups_per_unit; /* fewer groups count, as each ends with an atomic add to every bin */
    unsigned bins, cells;           /* powers of two */
    unsigned fill_percent;          /* how full to aim for a tile to be */
    unsigned first_bins_percent;    /* of an even split between two levels; a first bin costs more than a second */
    unsigned least_estimated_keys;  /* from here on, estimating the first level's bins may save counting them */
    unsigned estimate_deviations;   /* how many standard deviations a bin may exceed its estimate by */
    bool warp_ptx;                  /* NVIDIA's, whose driver also needs a probe to tell the group size */
} cleat_sort_tuning;

/* The table's row for a device, with groups no larger than the device allows, or has local memory for. */
cleat_sort_tuning cleat_sort_tuning_for(const cleat_traits *device, size_t key_bytes);

#endif
