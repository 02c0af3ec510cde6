#include "runtime/fork_guard.h"

#include <pthread.h>

#include "base/error.h"

static bool is_orphaned; /* written only while the child has one thread */

static void orphan_driver(void) {
    is_orphaned = true;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, orphan_driver);
}

cleat_status cleat_driver_claim(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    if (is_orphaned)
        return cleat_fail(CLEAT_ERROR_NO_DEVICE, "an OpenCL driver loaded before a fork cannot be used in the child; "
                                                 "use the host engine, or fork first");
    return CLEAT_OK;
}

bool cleat_driver_is_orphaned(void) {
    return is_orphaned;
}
