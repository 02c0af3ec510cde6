#include "text/codec/device/tuning.h"

#include "base/arithmetic.h"
#include "base/tuning.h"
#include "runtime/pool.h"
#include "text/codec/layout.h"

/* Of local memory, what the kernels take besides their stage or their steps. */
enum { OTHER_LOCAL_BYTES = 2048 };

/* The first row that fits is used. */
static const struct {
    cl_uint vendor_id;
    unsigned least_architecture;
    cleat_codec_tuning tuning;
} ROWS[] = {
    {CLEAT_VENDOR_NVIDIA, 80, {256, 1, 1024, 1, 0, 2, 256, 16384, 4096, 512, true}},
    {CLEAT_VENDOR_ANY, 0, {128, 1, 128, 16, 2048, 1, 128, 2048, 1024, 256, false}},
};

static void cap(unsigned *value, uint64_t most) {
    *value = (unsigned)cleat_max(*value < most ? *value : (size_t)most, 1);
}

cleat_codec_tuning cleat_codec_tuning_for(const cleat_device *device) {
    const cleat_traits *traits = &device->traits;
    size_t row = 0;
    while (!cleat_traits_fit(traits, ROWS[row].vendor_id, ROWS[row].least_architecture))
        row++;
    cleat_codec_tuning tuning = ROWS[row].tuning;
    cleat_tune_power("codec.unpack_items", &tuning.unpack_items, 1, 1024);
    cleat_tune("codec.item_quads", &tuning.item_quads, 1, 8);
    cleat_tune_power("codec.parse_items", &tuning.parse_items, 1, 1024);
    cleat_tune("codec.parse_groups_per_unit", &tuning.parse_groups_per_unit, 1, 4096);
    cleat_tune("codec.hot_slots", &tuning.hot_slots, 0, 65536);
    cleat_tune_power("codec.stretch_vectors", &tuning.stretch_vectors, 1, 8);
    cleat_tune_power("codec.seal_items", &tuning.seal_items, 1, 1024);
    cleat_tune("codec.unpack_blocks", &tuning.unpack_blocks, 1, CLEAT_FRAME_BLOCKS);
    cleat_tune("codec.pack_blocks", &tuning.pack_blocks, 1, CLEAT_FRAME_BLOCKS);
    cleat_tune("codec.relay_blocks", &tuning.relay_blocks, 1, CLEAT_FRAME_BLOCKS);

    /* Some compilers fail outright on too much local memory. */
    size_t local_bytes = cleat_max((size_t)traits->local_bytes, OTHER_LOCAL_BYTES) - OTHER_LOCAL_BYTES;
    size_t item_bytes = (size_t)tuning.item_quads * 4 * CLEAT_TOKEN_BYTES + 5;
    while (tuning.unpack_items > 1 && tuning.unpack_items * item_bytes > local_bytes)
        tuning.unpack_items /= 2;
    cap(&tuning.hot_slots, local_bytes / sizeof(uint32_t));

    /* A piece of host memory is there five times over: itself, the next, its drafts twice, and its records. */
    uint64_t memory = cleat_pool_limit(device->memory);
    memory = memory < traits->max_allocation_bytes ? memory : traits->max_allocation_bytes;
    cap(&tuning.pack_blocks, memory / 4 / CLEAT_BLOCK_BYTES);
    cap(&tuning.relay_blocks, memory / 8 / CLEAT_BLOCK_BYTES);
    return tuning;
}
