#include "sort/stable/device/kernels.h"

#include <stdio.h>

#include "base/arithmetic.h"
#include "base/tuning.h"
#include "sort/kernels/layout.h"
#include "sort/stable/kernels/layout.h"

extern const char cleat_stable_planned_source[];
extern const char cleat_stable_chained_source[];

static const char *const PLANNED_NAMES[] = {"count_digits", "scatter_pairs", "gather_payloads", "plan_places", NULL};
static const char *const CHAINED_NAMES[] = {"count_digits", "scatter_pairs", "gather_payloads", "clear_counts", NULL};

enum {
    LEAST_ITEM_KEYS = 8,
    /* Each tile has a counter for every digit, so in a very small group each item takes more keys. */
    SMALL_GROUP_ITEMS = 8,
    SMALL_GROUP_ITEM_KEYS = 24
};

typedef struct shape {
    unsigned items; /* in a work-group; a power of two */
    unsigned item_keys, piece_keys;
    unsigned registers; /* a cap for NVIDIA's compiler, or 0 */
    unsigned chunks_per_unit;
} shape;

/* The first row that fits is used. */
static const struct row {
    cl_uint vendor_id;
    unsigned least_architecture;
    bool has_ptx;       /* and the driver understates the group size that a kernel can have */
    bool may_wait;      /* a group that has started makes progress whatever the others do */
    shape narrow, wide; /* if keys and values have up to 32 bits, and if not */
} ROWS[] = {
    {CLEAT_VENDOR_NVIDIA, 80, true, true, {512, 22, 64, 64, 4}, {512, 11, 32, 64, 4}},
    {CLEAT_VENDOR_ANY, 0, false, false, {256, 8, 16, 0, 16}, {256, 8, 16, 0, 16}},
};

/* An upper bound on what scatter_pairs declares. Some compilers fail outright on too much, so this comes first. */
static size_t local_bytes(shape of, bool has_ptx, size_t staged_bytes, size_t place_bytes) {
    size_t tile_keys = (size_t)of.items * of.item_keys;
    bool has_warps = has_ptx && of.items >= 32;
    size_t teams = has_warps ? of.items / 32 : cleat_min(of.items, 8);
    size_t rank_bytes = teams * STABLE_BINS * 4 + (has_warps ? 0 : tile_keys * 2);
    size_t scan_bytes = has_warps ? teams * 4 : (size_t)of.items * 5;
    size_t piece_bytes = STABLE_MAX_PIECES(tile_keys, of.piece_keys) * 2 * place_bytes;
    return cleat_max(rank_bytes, tile_keys * staged_bytes) + piece_bytes + scan_bytes + 32;
}

static shape shape_for(const cleat_traits *device, const struct row *row, size_t staged_bytes, size_t place_bytes) {
    shape made = staged_bytes == 8 ? row->wide : row->narrow;
    cleat_tune_power("stable.items", &made.items, 1, 1024);
    cleat_tune("stable.item_keys", &made.item_keys, 1, 64);
    cleat_tune("stable.piece_keys", &made.piece_keys, 16, 128);
    cleat_tune("stable.registers", &made.registers, 0, 255);
    cleat_tune("stable.chunks_per_unit", &made.chunks_per_unit, 1, 4096);
    while (made.items > device->max_group_items)
        made.items /= 2;
    while (made.items > 1 && local_bytes(made, row->has_ptx, staged_bytes, place_bytes) > device->local_bytes) {
        if (made.item_keys > LEAST_ITEM_KEYS)
            made.item_keys--;
        else
            made.items /= 2;
    }
    if (made.items <= SMALL_GROUP_ITEMS)
        made.item_keys = SMALL_GROUP_ITEM_KEYS;
    return made;
}

size_t cleat_stable_number_bytes(size_t greatest) {
    unsigned most_narrow = UINT32_MAX;
    cleat_tune("stable.most_narrow", &most_narrow, 0, UINT32_MAX);
    return greatest > most_narrow ? 8 : 4;
}

cleat_status cleat_stable_kernels_get(cleat_device *device, size_t key_bytes, size_t value_bytes, size_t count,
                                      cleat_stable_kernels *kernels) {
    const struct row *row = ROWS;
    while (!cleat_traits_fit(&device->traits, row->vendor_id, row->least_architecture))
        row++;
    unsigned is_chained = row->may_wait;
    cleat_tune("stable.chained", &is_chained, 0, 1);
    size_t place_bytes = cleat_stable_number_bytes(is_chained ? count << STABLE_STAGE_BITS : count);
    shape chosen = shape_for(&device->traits, row, cleat_max(key_bytes, value_bytes), place_bytes);

    char options[256];
    (void)snprintf(options, sizeof options,
                   "-DKEY_BITS=%zu -DVALUE_BITS=%zu -DPLACE_BITS=%zu -DITEM_KEYS=%u -DPIECE_KEYS=%u -DHAS_PTX=%d",
                   8 * key_bytes, 8 * value_bytes, 8 * place_bytes, chosen.item_keys, chosen.piece_keys, row->has_ptx);
    cleat_kernel_recipe recipe = {.source = is_chained ? cleat_stable_chained_source : cleat_stable_planned_source,
                                  .options = options,
                                  .names = is_chained ? CHAINED_NAMES : PLANNED_NAMES,
                                  .buffer_count = STABLE_BUFFERS,
                                  .call_bytes = sizeof(stable_call),
                                  .items = chosen.items,
                                  .registers = chosen.registers,
                                  .probe = row->has_ptx};
    cleat_kernel_set *set;
    cleat_status status = cleat_kernel_set_shared(device, &recipe, &set);
    if (status == CLEAT_OK)
        *kernels =
            (cleat_stable_kernels){set, is_chained, place_bytes, (size_t)cleat_kernel_set_items(set) * chosen.item_keys,
                                   (size_t)device->traits.compute_units * chosen.chunks_per_unit};
    return status;
}
