#include "sort/device/tuning.h"

#include <limits.h>

#include "base/arithmetic.h"
#include "base/tuning.h"
#include "sort/kernels/layout.h"

/* The first row that fits is used. The numbers are in the order of tuning.h. */
static const struct {
    cl_uint vendor_id;
    unsigned least_architecture;
    cleat_sort_tuning narrow, wide; /* for keys of up to 32 bits, and of 64 */
} ROWS[] = {
    {CLEAT_VENDOR_NVIDIA,
     80,
     {{512, 64, 256}, {512, 64, 256}, 16, 4, 512, 4096, 96, 95, 1 << 25, 5, true},
     {{512, 40, 512}, {256, 64, 64}, 8, 8, 512, 2048, 92, 110, 1 << 23, 5, true}},
    {CLEAT_VENDOR_ANY,
     0,
     {{256, 0, 32}, {256, 0, 32}, 16, 8, 256, 1024, 85, 125, 1 << 24, 5, false},
     {{256, 0, 32}, {128, 0, 32}, 8, 8, 256, 1024, 85, 125, 1 << 23, 5, false}},
};

/* Upper bounds on what the kernels declare. Some compilers fail outright on too much, so this comes first. */
static size_t group_space_bytes(const cleat_sort_tuning *tuning, size_t items, size_t key_bytes) {
    return (tuning->warp_ptx ? items / 32 : items) * (5 + 2 * key_bytes) + 64;
}

static size_t partition_bytes(const cleat_sort_tuning *tuning, size_t key_bytes) {
    size_t items = tuning->partition.items;
    size_t counters = cleat_max(items, tuning->bins);
    return (items * tuning->item_keys + tuning->bins) * key_bytes + counters * 8 + (size_t)tuning->cells * 2 +
           group_space_bytes(tuning, items, key_bytes);
}

static size_t tile_bytes(const cleat_sort_tuning *tuning, size_t key_bytes) {
    size_t items = tuning->tile.items;
    return (items + 3) * SORT_BLOCK_KEYS * key_bytes * 9 / 8 +
           cleat_max((size_t)tuning->bins * 4 + 32, (SORT_SEARCHED_TILES + 2) * 8) +
           group_space_bytes(tuning, items, key_bytes);
}

static void apply_overrides(cleat_sort_tuning *tuning) {
    cleat_tune_power("sort.partition.items", &tuning->partition.items, 1, 1024);
    cleat_tune("sort.partition.registers", &tuning->partition.registers, 0, 255);
    cleat_tune("sort.partition.groups_per_unit", &tuning->partition.groups_per_unit, 1, 4096);
    cleat_tune_power("sort.tile.items", &tuning->tile.items, 1, 1024);
    cleat_tune("sort.tile.registers", &tuning->tile.registers, 0, 255);
    cleat_tune("sort.tile.groups_per_unit", &tuning->tile.groups_per_unit, 1, 4096);
    cleat_tune_power("sort.item_keys", &tuning->item_keys, 4, 64);
    cleat_tune("sort.count_groups_per_unit", &tuning->count_groups_per_unit, 1, 4096);
    cleat_tune_power("sort.bins", &tuning->bins, 8, 1024);
    cleat_tune_power("sort.cells", &tuning->cells, 8, 8192);
    cleat_tune("sort.fill_percent", &tuning->fill_percent, 25, 100);
    cleat_tune("sort.first_bins_percent", &tuning->first_bins_percent, 25, 400);
    cleat_tune("sort.least_estimated_keys", &tuning->least_estimated_keys, 1, UINT_MAX);
    cleat_tune("sort.estimate_deviations", &tuning->estimate_deviations, 0, 100);
}

cleat_sort_tuning cleat_sort_tuning_for(const cleat_traits *device, size_t key_bytes) {
    size_t row = 0;
    while (!cleat_traits_fit(device, ROWS[row].vendor_id, ROWS[row].least_architecture))
        row++;
    cleat_sort_tuning tuning = key_bytes == 8 ? ROWS[row].wide : ROWS[row].narrow;
    apply_overrides(&tuning);

    size_t held_bytes = key_bytes == 8 ? 8 : 4;
    while (tuning.partition.items > 1 && (tuning.partition.items > device->max_group_items ||
                                          partition_bytes(&tuning, held_bytes) > device->local_bytes))
        tuning.partition.items /= 2;
    while (tuning.tile.items > 1 &&
           (tuning.tile.items > device->max_group_items || tile_bytes(&tuning, held_bytes) > device->local_bytes))
        tuning.tile.items /= 2;
    return tuning;
}
