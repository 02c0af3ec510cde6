#include "support/sorting.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/test.h"

void assert_sorts(cleat_engine *engine, size_t count, cleat_type type, key_shape shape, unsigned flags, uint64_t seed) {
    size_t bytes = count * cleat_type_size(type);
    void *input = malloc(bytes + 1);
    void *keys = malloc(bytes + 1);
    fill_keys(input, count, type, shape, seed);
    fill_keys(keys, count, type, shape, seed);
    cleat_status status = cleat_sort(engine, keys, count, type, flags);
    const char *mismatch = status == CLEAT_OK ? sort_mismatch(input, keys, count, type, flags) : cleat_last_error();
    free(input);
    free(keys);
    if (mismatch)
        fail_msg("%zu keys of shape %d, flags %u, seed %llu: %s", count, shape, flags, (unsigned long long)seed,
                 mismatch);
}

cleat_engine *open_device_or_skip(void) {
    const char *selector = getenv("CLEAT_DEVICE");
    selector = selector ? selector : "opencl-cpu";
    cleat_engine *engine;
    cleat_status status = cleat_engine_open(selector, &engine);
    if (status == CLEAT_OK)
        return engine;
    int may_skip = status == CLEAT_ERROR_NO_DEVICE && (!getenv("CI") || strcmp(selector, "gpu") == 0);
    printf("%s: %s\n", may_skip ? "skipped" : "failed", cleat_last_error());
    exit(may_skip ? EXIT_SKIPPED : EXIT_FAILURE);
}
