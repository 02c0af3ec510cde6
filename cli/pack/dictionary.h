/* The dictionaries of --dict and --train. Every error ends the process. */
#ifndef CLEAT_CLI_PACK_DICTIONARY_H
#define CLEAT_CLI_PACK_DICTIONARY_H

#include <cleat/codec.h>

#include "buffer.h"

typedef struct given_dictionary {
    cleat_pack_dictionary *dictionary;
    unsigned flags; /* a saved dictionary is shared, and words are extended */
} given_dictionary;

/* From a saved dictionary, a list of words or a saved matcher. A NULL path gives none. */
given_dictionary load_given_dictionary(const char *path);

/* For unpacking. Words give NULL, since what was packed with them holds its own dictionary. */
cleat_pack_dictionary *load_shared_dictionary(const char *path);

/* Trains on the files, or on parts spread over them if they are long, and appends the saved form. */
void train_dictionary(cleat_engine *engine, const cleat_pack_dictionary *base, char **paths, size_t path_count,
                      buffer *saved);

/* cleat_last_error, and the way out if a dictionary is missing. Valid until the next call. */
const char *explain_unpacking_failure(void);

#endif
