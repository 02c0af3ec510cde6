/* A driver's threads do not survive fork, and its locks may stay held for ever, so a child must leave it alone.
 * A child whose parent used no driver is free to load its own. */
#ifndef CLEAT_RUNTIME_FORK_GUARD_H
#define CLEAT_RUNTIME_FORK_GUARD_H

#include <stdbool.h>

#include <cleat/status.h>

/* Comes before a driver is loaded or used. Fails if an ancestor of this process had called it before forking. */
cleat_status cleat_driver_claim(void);

/* Whether cleat_driver_claim would fail. */
bool cleat_driver_is_orphaned(void);

#endif
