#include "text/codec/device/tuning.h"

#include "base/arithmetic.h"
#include "base/tuning.h"
#include "runtime/pool.h"
#include "text/codec/device/job.h"

/* The local memory that unpacking takes, at most. */
enum { GROUP_LOCAL_BYTES = 1024, ITEM_LOCAL_BYTES = CODEC_ITEM_CODES * CLEAT_TOKEN_BYTES + 5 };

/* The first row that fits is used. */
static const struct {
    cl_uint vendor_id;
    unsigned least_architecture;
    cleat_codec_tuning tuning;
} ROWS[] = {
    {CLEAT_VENDOR_NVIDIA, 80, {256, 1024, 1, "-cl-nv-maxrregcount=64", 256, 16384, 2112, 1024, true}},
    {CLEAT_VENDOR_ANY, 0, {128, 128, 16, "", 128, 2048, 512, 256, false}},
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
    cleat_tune_power("codec.parse_items", &tuning.parse_items, 1, 1024);
    cleat_tune("codec.parse_groups_per_unit", &tuning.parse_groups_per_unit, 1, 4096);
    cleat_tune_power("codec.seal_items", &tuning.seal_items, 1, 1024);
    cleat_tune("codec.unpack_blocks", &tuning.unpack_blocks, 1, CLEAT_FRAME_BLOCKS);
    cleat_tune("codec.pack_blocks", &tuning.pack_blocks, 1, CLEAT_FRAME_BLOCKS);
    cleat_tune("codec.relay_blocks", &tuning.relay_blocks, 1, CLEAT_FRAME_BLOCKS);

    /* Some compilers fail outright on too much local memory. */
    while (tuning.unpack_items > 1 && GROUP_LOCAL_BYTES + tuning.unpack_items * ITEM_LOCAL_BYTES > traits->local_bytes)
        tuning.unpack_items /= 2;

    /* A piece of host memory is there seven times over: itself, the next, its records, and four times as drafts. */
    uint64_t memory = cleat_pool_limit(device->memory);
    memory = memory < traits->max_allocation_bytes ? memory : traits->max_allocation_bytes;
    cap(&tuning.pack_blocks, memory / 8 / CLEAT_BLOCK_BYTES);
    cap(&tuning.relay_blocks, memory / 16 / CLEAT_BLOCK_BYTES);
    return tuning;
}
