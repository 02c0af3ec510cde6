/* The native methods of java/soak. They use nothing of JNI, so they build without a JDK. */
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "runtime/fake_gpu/fake_gpu.h"

CLEAT_API int64_t Java_cleat_soak_Gauge_driverObjects(void *environment, void *type);
CLEAT_API void Java_cleat_soak_Gauge_trimHeap(void *environment, void *type);

int64_t Java_cleat_soak_Gauge_driverObjects(void *environment, void *type) {
    (void)environment;
    (void)type;
    return fake_gpu_references();
}

void Java_cleat_soak_Gauge_trimHeap(void *environment, void *type) {
    (void)environment;
    (void)type;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
