/* The header of a NumPy .npy file, versions 1 to 3. Pure functions over memory. */
#ifndef CLEAT_CLI_NPY_HEADER_H
#define CLEAT_CLI_NPY_HEADER_H

#include <stdbool.h>

#include <cleat/types.h>

enum { NPY_PREAMBLE_BYTES = 12, NPY_MAX_HEADER_BYTES = 1 << 20, NPY_WRITTEN_HEADER_BYTES = 128 };

typedef struct npy_header {
    size_t bytes; /* up to the first key */
    cleat_type type;
    bool swapped; /* the keys' byte order is not this machine's */
    uint64_t count;
    char problem[256]; /* why the file is refused, worded to follow its name */
} npy_header;

bool has_npy_magic(const char *file, size_t size);

/* Sets only `bytes`, from the first NPY_PREAMBLE_BYTES of a file. False with a `problem` if it cannot. */
bool measure_npy_header(const char *file, size_t size, npy_header *header);

/* Accepts one-dimensional arrays of the ten key types. */
bool parse_npy_header(const char *file, size_t size, npy_header *header);

/* Writes version 1.0, as NumPy does whenever it can. */
void format_npy_header(const npy_header *header, char to[static NPY_WRITTEN_HEADER_BYTES]);

#endif
