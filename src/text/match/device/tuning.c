#include "text/match/device/tuning.h"

#include "base/arithmetic.h"
#include "base/tuning.h"
#include "runtime/pool.h"

enum { MIB = 1 << 20, LEAST_MEMORY_BYTES = MIB };

/* The first row that fits is used. */
static const struct {
    cl_uint vendor_id;
    unsigned least_architecture;
    cleat_match_tuning tuning;
} ROWS[] = {
    {CLEAT_VENDOR_NVIDIA, 80, {512, 16, 16384, 512, true, true, 64 * MIB, 1024 * MIB, 128 * MIB, 16 * MIB}},
    {CLEAT_VENDOR_ANY, 0, {128, 16, 8192, 512, false, false, 32 * MIB, 64 * MIB, 64 * MIB, 4 * MIB}},
};

static void cap(unsigned *value, size_t most) {
    *value = (unsigned)cleat_min(*value, most);
}

cleat_match_tuning cleat_match_tuning_for(const cleat_device *device) {
    size_t row = 0;
    while (!cleat_traits_fit(&device->traits, ROWS[row].vendor_id, ROWS[row].least_architecture))
        row++;
    cleat_match_tuning tuning = ROWS[row].tuning;
    cleat_tune_power("match.items", &tuning.items, 1, 1024);
    cleat_tune("match.groups_per_unit", &tuning.groups_per_unit, 1, 4096);
    cleat_tune("match.local_bytes", &tuning.local_bytes, 4, 65536);
    cleat_tune("match.chunk_bytes", &tuning.chunk_bytes, 1, MIB);
    cleat_tune("match.row_bytes", &tuning.row_bytes, 1, 1024 * MIB);
    cleat_tune("match.window_bytes", &tuning.window_bytes, 1, 1024 * MIB);
    cleat_tune("match.upload_bytes", &tuning.upload_bytes, 1, 1024 * MIB);
    cleat_tune("match.batch_hits", &tuning.batch_hits, 1, 64 * MIB);

    uint64_t allocation = device->traits.max_allocation_bytes;
    size_t limit = cleat_pool_limit(device->memory);
    size_t memory = cleat_max(LEAST_MEMORY_BYTES, allocation < limit ? (size_t)allocation : limit);
    cap(&tuning.local_bytes, (size_t)device->traits.local_bytes * 7 / 8);
    cap(&tuning.row_bytes, memory / 8);
    cap(&tuning.window_bytes, memory);
    cap(&tuning.upload_bytes, memory / 8);
    cap(&tuning.batch_hits, memory / 128);
    return tuning;
}
