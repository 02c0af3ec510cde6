/* What a `cleat pack` or `cleat unpack` command line asks for. */
#ifndef CLEAT_CLI_PACK_ARGUMENTS_H
#define CLEAT_CLI_PACK_ARGUMENTS_H

#include <stdint.h>

#include "options.h"

#define PACKED_SUFFIX ".cleat"

typedef enum pack_action { ACTION_PACK, ACTION_UNPACK, ACTION_TEST, ACTION_LIST, ACTION_TRAIN } pack_action;

typedef struct pack_request {
    shared_options shared;
    pack_action action;
    char **paths; /* "-" if none was given */
    size_t path_count;
    const char *output_path; /* "-" for standard output; NULL if each input has its own */
    const char *dictionary_path;
    bool force, removes_input, quiet;

    bool has_range;
    uint64_t start, length;
} pack_request;

/* `usual` is ACTION_PACK or ACTION_UNPACK, by the command's name. Misuse ends the process. */
pack_request parse_pack_arguments(int argc, char **argv, pack_action usual);

/* Whether a file's name is that of another with PACKED_SUFFIX added. */
bool has_packed_suffix(const char *path);

#endif
