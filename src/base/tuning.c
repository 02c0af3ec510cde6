#include "base/tuning.h"

#include <stdlib.h>
#include <string.h>

void cleat_tune(const char *name, unsigned *value, unsigned least, unsigned most) {
    const char *overrides = getenv("CLEAT_TUNING");
    const char *found = overrides ? strstr(overrides, name) : NULL;
    if (!found || found[strlen(name)] != '=')
        return;
    unsigned long wanted = strtoul(found + strlen(name) + 1, NULL, 10);
    if (wanted >= least && wanted <= most)
        *value = (unsigned)wanted;
}

void cleat_tune_power(const char *name, unsigned *value, unsigned least, unsigned most) {
    cleat_tune(name, value, least, most);
    while (*value & (*value - 1))
        *value &= *value - 1;
}
