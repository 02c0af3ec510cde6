/* Which libraries may be OpenCL drivers. Loads none of them. */
#ifndef CLEAT_RUNTIME_DRIVERS_DRIVER_LIST_H
#define CLEAT_RUNTIME_DRIVERS_DRIVER_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef enum cleat_driver_role {
    CLEAT_DRIVER_NAMED,    /* an ICD that a variable or an .icd file names, so its absence is a problem */
    CLEAT_DRIVER_GUESSED,  /* an ICD with a well-known name, which is often absent */
    CLEAT_DRIVER_FALLBACK, /* a library with the whole API, for when there is no ICD */
    CLEAT_DRIVER_PRELOADED /* the same, put in by LD_PRELOAD to stand for all others */
} cleat_driver_role;

typedef struct cleat_driver {
    struct cleat_driver *next;
    cleat_driver_role role;
    char *library; /* for dlopen */
    char *origin;  /* the file or variable that names it */
    bool cpu_only;

    /* For the loader. */
    bool tried;
    void *handle;
    size_t first_device, device_count;
} cleat_driver;

/* In an order that depends only on the machine's set-up. The list is never freed. */
cleat_driver *cleat_list_drivers(void);

/* Whether two paths are of one vendor's library, whatever their folders and versions. */
bool cleat_same_driver(const char *library, const char *other);

#endif
