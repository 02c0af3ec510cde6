/* From a selector's words to a device. */
#ifndef CLEAT_RUNTIME_DRIVERS_SELECTOR_H
#define CLEAT_RUNTIME_DRIVERS_SELECTOR_H

#include <stdbool.h>

#include <cleat/opencl.h>

bool cleat_selects_host(const char *selector);

/* Takes every selector but "auto". `*device` is NULL for the host, which loads no driver.
 * "gpu" wakes no platform that is known to have only CPUs. A failure lists what there is to choose from. */
cleat_status cleat_select_device(const char *selector, cl_device_id *device);

#endif
