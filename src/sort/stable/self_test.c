#include "sort/stable/self_test.h"

#include <stdlib.h>
#include <string.h>

#include "base/accessor.h"
#include "base/error.h"
#include "base/memory.h"
#include "sort/host/host_stable.h"
#include "sort/stable/device/device_stable.h"

enum { PAIRS = 50021 };

typedef struct pairs {
    uint64_t keys[PAIRS], payloads[PAIRS];
} pairs;

/* Half the words are random, so that every pass has work. The rest repeat, so that a loss of stability shows. */
static void fill(pairs *made) {
    uint64_t random = 1;
    for (size_t i = 0; i < PAIRS; i++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        made->keys[i] = random >> 40 & 1 ? random : (random >> 61) * 0x9e3779b97f4a7c15u;
        made->payloads[i] = random;
    }
}

static cleat_status compare_with_host(cleat_device *device, cleat_type type, size_t payload_bytes, bool *right) {
    pairs *actual = cleat_allocate(2 * sizeof *actual);
    if (!actual)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for the GPU's self-test");
    pairs *expected = actual + 1;
    fill(actual);
    *expected = *actual;
    cleat_accessor keys = cleat_accessor_of(actual->keys);
    cleat_accessor payloads = cleat_accessor_of(actual->payloads);
    cleat_status status = cleat_host_sort_by_key(expected->keys, expected->payloads, payload_bytes, PAIRS, type, false,
                                                 cleat_cpu_isa(), 1);
    if (status == CLEAT_OK)
        status = cleat_device_stable(device, &keys, &payloads,
                                     (cleat_stable_request){{PAIRS, type, false}, payload_bytes, false}, 1);
    *right = status == CLEAT_OK && memcmp(actual, expected, sizeof *actual) == 0;
    free(actual);
    return status;
}

/* A device's trust is recorded by function, so each program has its own. */
#define DEFINE_TESTS(name, type)                                                                                       \
    static cleat_status name##_narrow(cleat_device *device, bool *right) {                                             \
        return compare_with_host(device, type, 4, right);                                                              \
    }                                                                                                                  \
    static cleat_status name##_wide(cleat_device *device, bool *right) {                                               \
        return compare_with_host(device, type, 8, right);                                                              \
    }

DEFINE_TESTS(test_i8, CLEAT_I8)
DEFINE_TESTS(test_i16, CLEAT_I16)
DEFINE_TESTS(test_f32, CLEAT_F32)
DEFINE_TESTS(test_f64, CLEAT_F64)

cleat_self_test cleat_stable_self_test(cleat_stable_request request) {
    static const cleat_self_test TESTS[][2] = {{test_i8_narrow, test_i8_wide},
                                               {test_i16_narrow, test_i16_wide},
                                               {test_f32_narrow, test_f32_wide},
                                               {test_f64_narrow, test_f64_wide}};
    unsigned key_bytes = (unsigned)cleat_type_size(request.keys.type);
    return TESTS[__builtin_ctz(key_bytes)][cleat_device_stable_carried_bytes(request) == 8];
}
