/* A new file beside its target, which takes the target's place in one step or else vanishes with the process.
 * There is one at a time. Failures set errno. */
#ifndef CLEAT_CLI_DRAFT_H
#define CLEAT_CLI_DRAFT_H

#include <stdbool.h>
#include <sys/stat.h>

/* Returns a descriptor, or -1. The draft gets the mode and, where allowed, the owner of `old`, unless that is NULL. */
int draft_open(const char *target, const struct stat *old);

enum { DRAFT_FLUSH = 1, DRAFT_REPLACE = 2 };

/* Closes the draft and renames it. DRAFT_FLUSH sends it to the disk first. Without DRAFT_REPLACE the target must not
 * exist. */
bool draft_publish(int descriptor, const char *target, unsigned flags);

void draft_discard(int descriptor);

#endif
