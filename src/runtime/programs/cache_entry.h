/* The bytes of one file of the program cache. docs/engines.md gives the layout. */
#ifndef CLEAT_RUNTIME_PROGRAMS_CACHE_ENTRY_H
#define CLEAT_RUNTIME_PROGRAMS_CACHE_ENTRY_H

#include <stdbool.h>
#include <stddef.h>

enum { CLEAT_CACHE_VERSION = 1 };

typedef struct cleat_cache_key {
    unsigned char bytes[16];
} cleat_cache_key;

/* Owns nothing. */
typedef struct cleat_cache_entry {
    cleat_cache_key key;
    const unsigned char *binary, *notes;
    size_t binary_bytes, notes_bytes;
} cleat_cache_entry;

/* A hash of the format's version and of these strings, each on its own. */
cleat_cache_key cleat_cache_key_of(const char *const *parts, size_t count);

/* Takes any bytes. True if they are a whole, undamaged entry of this version; `entry` then points into them. */
bool cleat_cache_entry_parse(const unsigned char *file, size_t bytes, cleat_cache_entry *entry);

/* The file for an entry, which the caller frees; NULL if memory ran out. */
unsigned char *cleat_cache_entry_format(const cleat_cache_entry *entry, size_t *bytes);

#endif
