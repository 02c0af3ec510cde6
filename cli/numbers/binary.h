/* Files of keys as they lie in memory: raw, or after a .npy header. Every error ends the process. */
#ifndef CLEAT_CLI_BINARY_H
#define CLEAT_CLI_BINARY_H

#include "input.h"
#include "numbers/npy_header.h"
#include "output.h"
#include "sort/sorter.h"

void read_raw(input *source, cleat_type type, sorter *keys);

npy_header read_npy_header(input *source);

/* The keys arrive in this machine's byte order. */
void read_npy_keys(input *source, const npy_header *header, sorter *keys);

void write_npy_header(output *sink, const npy_header *header);

/* With `swapped`, writes the keys in the other byte order, and leaves them in it. */
void write_binary(output *sink, key_array *keys, bool swapped);

#endif
