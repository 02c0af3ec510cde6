/* Where `auto` sorts host keys. */
#ifndef CLEAT_SORT_CHOICE_H
#define CLEAT_SORT_CHOICE_H

#include "runtime/engine.h"
#include "sort/device/device_sort.h"

/* The GPU to sort on, or NULL for the host, with the reason for either. A GPU has passed a self-test.
 * `movable` keys are behind an accessor, so the host has to copy them too. */
cleat_device *cleat_sort_choose(cleat_engine *engine, cleat_sort_request request, bool movable, const char **reason);

#endif
