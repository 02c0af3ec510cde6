/* Where each thread's latest job ran, and why. */
#include <string.h>

#include "base/error.h"
#include "runtime/engine.h"

static _Thread_local struct {
    const char *engine;
    char reason[256];
    char device_name[sizeof((cleat_traits *)NULL)->name]; /* a copy, since another thread may close the engine */
} latest;

void cleat_record_choice(const cleat_device *device, const char *reason) {
    /* Jobs small enough to feel the copy come in runs, with one reason. */
    if (strcmp(latest.reason, reason) != 0) {
        size_t length = strnlen(reason, sizeof latest.reason - 1);
        memmove(latest.reason, reason, length);
        latest.reason[length] = '\0';
    }
    latest.engine = device ? memcpy(latest.device_name, device->traits.name, sizeof latest.device_name) : "host";
    if (cleat_log_is_on())
        cleat_log("running on %s: %s", latest.engine, latest.reason);
}

const char *cleat_last_engine(void) {
    return latest.engine ? latest.engine : "";
}

const char *cleat_last_reason(void) {
    return latest.reason;
}
