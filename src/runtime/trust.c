#include "runtime/trust.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

enum { MOST_TESTS = 32 };

typedef struct verdicts {
    pthread_mutex_t lock;
    cleat_self_test tests[MOST_TESTS];
    bool passed[MOST_TESTS];
} verdicts;

static cleat_status create_verdicts(cleat_device *device, void **state) {
    (void)device;
    verdicts *made = *state = cleat_allocate(sizeof *made);
    if (!made)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a self-test");
    *made = (verdicts){.lock = PTHREAD_MUTEX_INITIALIZER};
    return CLEAT_OK;
}

static void destroy_verdicts(void *state) {
    pthread_mutex_destroy(&((verdicts *)state)->lock);
    free(state);
}

cleat_status cleat_device_trust(cleat_device *device, cleat_self_test test) {
    static const cleat_module MODULE = {create_verdicts, destroy_verdicts};
    void *state;
    cleat_status status = cleat_device_module(device, &MODULE, &state);
    if (status != CLEAT_OK)
        return status;
    verdicts *known = state;

    pthread_mutex_lock(&known->lock);
    size_t i = 0;
    while (i < MOST_TESTS - 1 && known->tests[i] && known->tests[i] != test)
        i++;
    if (known->tests[i] != test) {
        known->passed[i] = false;
        status = test(device, &known->passed[i]);
        known->tests[i] = status == CLEAT_ERROR_MEMORY || status == CLEAT_ERROR_DRIVER ? NULL : test;
    }
    bool passed = known->passed[i];
    pthread_mutex_unlock(&known->lock);

    if (status == CLEAT_OK && !passed)
        return cleat_fail(CLEAT_ERROR_UNSUPPORTED, "%s failed its self-test", device->traits.name);
    return status;
}

cleat_device *cleat_trusted_gpu(cleat_engine *engine, uint64_t saving_ns, cleat_self_test test, const char **reason) {
    if (!cleat_engine_worth_waking(engine, saving_ns)) {
        *reason = CLEAT_GPU_IS_ASLEEP;
        return NULL;
    }
    cleat_device *gpu;
    bool is_trusted = cleat_engine_device(engine, &gpu) == CLEAT_OK && cleat_device_trust(gpu, test) == CLEAT_OK;
    *reason = is_trusted ? CLEAT_GPU_IS_FASTER : cleat_last_error();
    return is_trusted ? gpu : NULL;
}
