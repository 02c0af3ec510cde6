/* Files of keys as they lie in memory: raw, or after a .npy header. Every error ends the process. */
#ifndef CLEAT_CLI_BINARY_H
#define CLEAT_CLI_BINARY_H

#include "input.h"
#include "numbers/keys.h"
#include "output.h"

void read_raw(input *source, cleat_type type, key_array *keys);
void write_raw(output *sink, const key_array *keys);

/* The keys arrive in this machine's byte order. Returns whether the file has the other. */
bool read_npy(input *source, key_array *keys);

/* With `swapped`, leaves the keys in the other byte order. */
void write_npy(output *sink, key_array *keys, bool swapped);

#endif
