/* The folder of compiled programs. Any number of threads and processes share it, without locks.
 * Nothing here fails: trouble goes to the log, and costs a build. */
#ifndef CLEAT_RUNTIME_PROGRAMS_CACHE_H
#define CLEAT_RUNTIME_PROGRAMS_CACHE_H

#include "runtime/programs/cache_entry.h"

#define CLEAT_CACHE_BYTES ((size_t)256 << 20)

/* A descriptor of the folder, made if need be, for the caller to close; -1 if there is none that can be trusted. */
int cleat_cache_open(void);

/* The file that `entry` then points into, which the caller frees; NULL if there is no sound entry for `key`. */
unsigned char *cleat_cache_load(int folder, const cleat_cache_key *key, cleat_cache_entry *entry);

/* Adds or replaces an entry, then removes those least recently used until the rest fit in `limit_bytes`. */
void cleat_cache_store(int folder, const cleat_cache_entry *entry, size_t limit_bytes);

#endif
