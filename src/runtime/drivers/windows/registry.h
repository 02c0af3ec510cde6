/* The drivers that Windows' registry names. */
#ifndef CLEAT_RUNTIME_DRIVERS_WINDOWS_REGISTRY_H
#define CLEAT_RUNTIME_DRIVERS_WINDOWS_REGISTRY_H

#include "runtime/drivers/driver_list.h"

typedef void cleat_driver_adder(cleat_driver **list, cleat_driver_role role, const char *library, const char *origin);

void cleat_add_registered_drivers(cleat_driver **list, cleat_driver_adder *add);

#endif
