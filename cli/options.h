/* Command lines, and the options that every subcommand takes: --device, --threads, --verbose and --help. */
#ifndef CLEAT_CLI_OPTIONS_H
#define CLEAT_CLI_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include <cleat/engine.h>

enum { NO_MORE_OPTIONS = -1, FIRST_LONG_OPTION = 256 };

typedef struct command_option {
    int id;            /* the short form's letter, or FIRST_LONG_OPTION and up where there is none */
    const char *name;  /* the long form, without its dashes */
    const char *value; /* what --help calls the value; NULL if there is none, and like "[=WHEN]" if it is optional */
    const char *help;
} command_option;

typedef struct command_syntax {
    const char *usage; /* what follows "cleat " */
    const char *description;
    const command_option *options; /* ends with {0}; may be NULL */
    int max_operands;
} command_syntax;

typedef struct shared_options {
    const char *device; /* NULL if not given */
    size_t threads;     /* 0 if not given */
    bool verbose;
} shared_options;

/* The id of the subcommand's next own option, with its value in `optarg`. After NO_MORE_OPTIONS the operands start at
 * argv[optind]. Shared options go to `shared`; --help and misuse end the process. */
int next_option(int argc, char **argv, const command_syntax *syntax, shared_options *shared);

/* The engine that --device names, capped by --threads. Fails if there is none. */
cleat_engine *open_engine(const shared_options *shared);

size_t engine_threads(cleat_engine *engine);

/* False for auto and the host. */
bool is_named_device(cleat_engine *engine);

/* Reads the unit of a size, such as "K", "kB" or "KiB" for 1024, or "B" or nothing for 1. Returns what follows. */
const char *scan_size_unit(const char *text, uint64_t *bytes);

#endif
