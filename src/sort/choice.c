#include "sort/choice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/accessor.h"
#include "base/error.h"
#include "base/memory.h"
#include "runtime/cost.h"
#include "runtime/trust.h"
#include "sort/host/host_sort.h"

/* Below this no GPU repays its launches and transfers. */
enum { LEAST_GPU_KEYS = 1 << 17 };

/* The model's constants are measured on the machines of docs/performance.md. */
static const double HOST_NS_PER_BYTE_AND_HALVING[] = {
    [CLEAT_ISA_PORTABLE] = 0.2, [CLEAT_ISA_AVX2] = 0.065, [CLEAT_ISA_AVX512] = 0.055};
static const double FRESH_PAGES_NS_PER_BYTE = 0.1;
static const double GPU_NS_PER_BYTE = 0.005;
static const double GPU_FIXED_NS = 150e3;

/* How much sooner a warm GPU would finish than the host. Negative if later. */
static double saving_ns(cleat_sort_request request, bool movable, unsigned threads) {
    double bytes = (double)request.count * (double)cleat_type_size(request.type);
    double speed_up = cleat_speed_up(fmin(threads, fmax(1, bytes / CLEAT_PIECE_BYTES)));
    double copy = cleat_copy_ns_per_byte(speed_up);
    double host = HOST_NS_PER_BYTE_AND_HALVING[cleat_cpu_isa()] * log2((double)request.count) / speed_up;
    double gpu = 2 * cleat_transfer_ns_per_byte(speed_up) + GPU_NS_PER_BYTE;
    return bytes * (host + (movable ? 2 * copy + FRESH_PAGES_NS_PER_BYTE : 0) - gpu) - GPU_FIXED_NS;
}

/* Skewed floats, so that the splitters and the merge sort of a tile are tested too. */
static cleat_status self_test(cleat_device *device, cleat_type type, bool *right) {
    enum { WORDS = 100003 };
    uint64_t *keys = cleat_allocate(sizeof *keys * 2 * WORDS);
    if (!keys)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for the GPU's self-test");
    uint64_t *expected = keys + WORDS;
    uint64_t random = 1;
    for (size_t i = 0; i < WORDS; i++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        expected[i] = keys[i] = random >> (i % 2 ? 0 : i % 61) & 0xbfffffffbfffffffu; /* no NaNs, whose order is free */
    }
    cleat_sort_request request = {WORDS * sizeof *keys / cleat_type_size(type), type, false};
    cleat_host_sort(expected, request.count, type, false, cleat_cpu_isa(), 1);
    cleat_accessor accessor = cleat_accessor_of(keys);
    cleat_status status = cleat_device_sort(device, &accessor, request, 1);
    *right = status == CLEAT_OK && memcmp(keys, expected, WORDS * sizeof *keys) == 0;
    free(keys);
    return status;
}

static cleat_status test_narrow_keys(cleat_device *device, bool *right) {
    return self_test(device, CLEAT_F32, right);
}

static cleat_status test_wide_keys(cleat_device *device, bool *right) {
    return self_test(device, CLEAT_F64, right);
}

cleat_device *cleat_sort_choose(cleat_engine *engine, cleat_sort_request request, bool movable, const char **reason) {
    size_t key_bytes = cleat_type_size(request.type);
    if (request.count < LEAST_GPU_KEYS || key_bytes < 4) {
        *reason = key_bytes < 4 ? "the host counts 8- and 16-bit keys sooner than they could be moved"
                                : "too few keys to repay a GPU";
        return NULL;
    }
    double saving = saving_ns(request, movable, cleat_engine_threads(engine));
    cleat_device *device = NULL;
    if (saving <= 0)
        *reason = "the host's threads sort these keys sooner than they could be moved";
    else if (!cleat_engine_worth_waking(engine, (uint64_t)saving))
        *reason = "no GPU is awake, and the work so far would not repay looking for one";
    else if (cleat_engine_device(engine, &device) != CLEAT_OK ||
             cleat_device_trust(device, key_bytes == 8 ? test_wide_keys : test_narrow_keys) != CLEAT_OK)
        *reason = cleat_last_error();
    else {
        *reason = "the GPU is faster at this size, transfers included";
        return device;
    }
    return NULL;
}
