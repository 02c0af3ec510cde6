/* A device passes a small test of an algorithm before `auto` gives it a user's data. */
#ifndef CLEAT_RUNTIME_TRUST_H
#define CLEAT_RUNTIME_TRUST_H

#include "runtime/device.h"

/* Runs the algorithm on the device, and unless that fails, says whether the result was right. */
typedef cleat_status (*cleat_self_test)(cleat_device *device, bool *right);

/* CLEAT_OK if the device has passed, now or before. A wrong result or a failed build is remembered; a lack of memory or
 * a driver's error may pass, and is not. Thread-safe. */
cleat_status cleat_device_trust(cleat_device *device, cleat_self_test test);

#endif
