/* One thread that does chores once a second, and exists only while there are some. */
#ifndef CLEAT_RUNTIME_JANITOR_H
#define CLEAT_RUNTIME_JANITOR_H

#include <stdbool.h>

typedef struct cleat_chore {
    /* Returns whether to be run again. Never runs once the process has begun to exit, so it may call a driver. */
    bool (*run)(void *context);
    void *context;
    struct cleat_chore *next; /* the janitor's */
} cleat_chore;

/* Does nothing if the chore is listed already. Hold no lock that a chore takes while calling either of these. */
void cleat_janitor_add(cleat_chore *chore);

/* On return the chore is not running, and will not. */
void cleat_janitor_remove(cleat_chore *chore);

#endif
