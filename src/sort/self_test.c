/* The device and the host each sort a copy of one sample, and must agree in every byte. */
#include "sort/self_test.h"

#include <stdlib.h>
#include <string.h>

#include "base/accessor.h"
#include "base/error.h"
#include "base/memory.h"
#include "sort/host/host_sort.h"
#include "sort/host/host_stable.h"
#include "sort/pieces/any_size.h"
#include "sort/pieces/batches.h"
#include "sort/segments/host_segments.h"
#include "sort/stable/device/device_stable.h"

enum { WORDS = 100003, PAIRS = WORDS / 2, SEGMENTS = 27 };

typedef struct samples {
    uint64_t on_device[WORDS], on_host[WORDS];
} samples;

/* Random words give every pass work. Skewed ones need splitters and a tile's merge sort, and repeated ones show a loss
 * of stability. Each keeps the bits of `mask`. */
static void fill(samples *made, uint64_t mask) {
    uint64_t random = 1;
    for (size_t i = 0; i < WORDS; i++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        uint64_t word = i % 3 == 0 ? random : i % 3 == 1 ? random >> i % 61 : (random >> 61) * 0x9e3779b97f4a7c15u;
        made->on_device[i] = made->on_host[i] = word & mask;
    }
}

static cleat_status sort_keys(cleat_device *device, samples *both, cleat_type type) {
    cleat_sort_request request = {sizeof both->on_host / cleat_type_size(type), type, false};
    cleat_host_sort(both->on_host, request.count, type, false, cleat_cpu_isa(), 1);
    cleat_accessor keys = cleat_accessor_of(both->on_device);
    return cleat_device_sort_any(device, &keys, request, 1);
}

/* Segments of every class, and some that take several passes. Their 81,939 keys are fewer than WORDS. */
static cleat_status sort_segments(cleat_device *device, samples *both, cleat_type type) {
    uint32_t offsets[SEGMENTS + 1] = {0};
    for (uint32_t i = 0, length = 0; i < SEGMENTS; i++, length += length / 2 + (length < 2))
        offsets[i + 1] = offsets[i] + length;
    cleat_segments_request request = {{offsets[SEGMENTS], type, false}, SEGMENTS, CLEAT_U32, offsets[SEGMENTS]};
    cleat_host_sort_segments(both->on_host, offsets, request, 1);
    cleat_accessor keys = cleat_accessor_of(both->on_device);
    return cleat_device_segments_any(device, &keys, offsets, request, 1);
}

static cleat_status sort_pairs(cleat_device *device, samples *both, cleat_type type, size_t payload_bytes) {
    cleat_status status = cleat_host_sort_by_key(both->on_host, both->on_host + PAIRS, payload_bytes, PAIRS, type,
                                                 false, cleat_cpu_isa(), 1);
    cleat_accessor keys = cleat_accessor_of(both->on_device), payloads = cleat_accessor_of(both->on_device + PAIRS);
    cleat_stable_request request = {{PAIRS, type, false}, payload_bytes, false};
    return status == CLEAT_OK ? cleat_device_stable_any(device, &keys, &payloads, request, 1) : status;
}

static cleat_status compare(cleat_device *device, cleat_sort_kind kind, cleat_type type, size_t payload_bytes,
                            bool *right) {
    samples *both = cleat_allocate(sizeof *both);
    if (!both)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for the GPU's self-test");
    /* Only a stable sort has one order for NaNs. */
    fill(both, kind == CLEAT_SORT_PAIRS ? UINT64_MAX : 0xbfffffffbfffffffu);
    cleat_status status = kind == CLEAT_SORT_KEYS       ? sort_keys(device, both, type)
                          : kind == CLEAT_SORT_SEGMENTS ? sort_segments(device, both, type)
                                                        : sort_pairs(device, both, type, payload_bytes);
    *right = status == CLEAT_OK && memcmp(both->on_device, both->on_host, sizeof both->on_host) == 0;
    free(both);
    return status;
}

/* A device's trust is recorded by function, so each program has its own. */
#define DEFINE_TEST(name, kind, type, payload_bytes)                                                                   \
    static cleat_status name(cleat_device *device, bool *right) {                                                      \
        return compare(device, kind, type, payload_bytes, right);                                                      \
    }

DEFINE_TEST(keys_4, CLEAT_SORT_KEYS, CLEAT_F32, 0)
DEFINE_TEST(keys_8, CLEAT_SORT_KEYS, CLEAT_F64, 0)
DEFINE_TEST(segments_4, CLEAT_SORT_SEGMENTS, CLEAT_F32, 0)
DEFINE_TEST(segments_8, CLEAT_SORT_SEGMENTS, CLEAT_F64, 0)
DEFINE_TEST(pairs_1_4, CLEAT_SORT_PAIRS, CLEAT_I8, 4)
DEFINE_TEST(pairs_1_8, CLEAT_SORT_PAIRS, CLEAT_I8, 8)
DEFINE_TEST(pairs_2_4, CLEAT_SORT_PAIRS, CLEAT_I16, 4)
DEFINE_TEST(pairs_2_8, CLEAT_SORT_PAIRS, CLEAT_I16, 8)
DEFINE_TEST(pairs_4_4, CLEAT_SORT_PAIRS, CLEAT_F32, 4)
DEFINE_TEST(pairs_4_8, CLEAT_SORT_PAIRS, CLEAT_F32, 8)
DEFINE_TEST(pairs_8_4, CLEAT_SORT_PAIRS, CLEAT_F64, 4)
DEFINE_TEST(pairs_8_8, CLEAT_SORT_PAIRS, CLEAT_F64, 8)

cleat_self_test cleat_sort_self_test(const cleat_sort_job *job) {
    static const cleat_self_test STABLE[][2] = {
        {pairs_1_4, pairs_1_8}, {pairs_2_4, pairs_2_8}, {pairs_4_4, pairs_4_8}, {pairs_8_4, pairs_8_8}};
    unsigned key_bytes = (unsigned)cleat_type_size(job->request.type);
    if (job->kind == CLEAT_SORT_KEYS)
        return key_bytes == 8 ? keys_8 : keys_4;
    if (job->kind == CLEAT_SORT_SEGMENTS)
        return key_bytes == 8 ? segments_8 : segments_4;
    cleat_stable_request request = {job->request, job->payload_bytes, job->kind == CLEAT_SORT_INDICES};
    return STABLE[__builtin_ctz(key_bytes)][cleat_device_stable_carried_bytes(request) == 8];
}
