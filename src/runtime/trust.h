/* A device passes a small test of an algorithm before `auto` gives it a user's data. */
#ifndef CLEAT_RUNTIME_TRUST_H
#define CLEAT_RUNTIME_TRUST_H

#include "runtime/engine.h"

/* Runs the algorithm on the device, and unless that fails, says whether the result was right. */
typedef cleat_status (*cleat_self_test)(cleat_device *device, bool *right);

/* CLEAT_OK if the device has passed, now or before. A wrong result or a failed build is remembered; a lack of memory or
 * a driver's error may pass, and is not. Thread-safe. */
cleat_status cleat_device_trust(cleat_device *device, cleat_self_test test);

#define CLEAT_GPU_IS_ASLEEP "no GPU is awake, and the work so far would not repay looking for one"
#define CLEAT_GPU_IS_FASTER "the GPU is faster at this size, transfers included"

/* For a job of `auto` that a warm GPU would finish `saving_ns` sooner: that GPU, if it is worth waking and has passed
 * the test, and else NULL. `*reason` is for cleat_record_choice. */
cleat_device *cleat_trusted_gpu(cleat_engine *engine, uint64_t saving_ns, cleat_self_test test, const char **reason);

#endif
