/* The native methods of java/soak. They use nothing of JNI, so they build without a JDK. */
#include <malloc.h>

#include "blocks.h"
#include "runtime/fake_gpu/fake_gpu.h"

#define GAUGE(type, name)                                                                                              \
    CLEAT_API type Java_cleat_soak_Gauge_##name(void *environment, void *owner);                                       \
    type Java_cleat_soak_Gauge_##name(void *environment __attribute__((unused)), void *owner __attribute__((unused)))

GAUGE(int64_t, driverObjects) {
    return fake_gpu_references();
}

GAUGE(int64_t, cleatsBlocks) {
    return (int64_t)count_cleats_blocks();
}

GAUGE(void, trimHeap) {
    malloc_trim(0);
}
