#include "base/tuning.h"

#include <stdlib.h>
#include <string.h>

/* What follows "name=" in the overrides; NULL if there is none. One name may be a part of another. */
static const char *override_of(const char *name) {
    const char *overrides = getenv("CLEAT_TUNING");
    size_t length = strlen(name);
    for (const char *at = overrides; at && (at = strstr(at, name)); at += length)
        if ((at == overrides || at[-1] == ' ') && at[length] == '=')
            return at + length + 1;
    return NULL;
}

void cleat_tune(const char *name, unsigned *value, unsigned least, unsigned most) {
    const char *text = override_of(name);
    unsigned long wanted = text ? strtoul(text, NULL, 10) : 0;
    if (text && wanted >= least && wanted <= most)
        *value = (unsigned)wanted;
}

void cleat_tune_power(const char *name, unsigned *value, unsigned least, unsigned most) {
    cleat_tune(name, value, least, most);
    while (*value & (*value - 1))
        *value &= *value - 1;
}
