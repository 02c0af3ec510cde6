/* How much memory a sort may take, and how that is shared out. */
#ifndef CLEAT_CLI_SORT_BUDGET_H
#define CLEAT_CLI_SORT_BUDGET_H

#include <stddef.h>

/* Reads "512M", "1.5GiB", "25%" or a number of bytes, and fails on anything else. */
size_t parse_memory_size(const char *text);

/* Most of what the machine, the control group and the process's limits allow. */
size_t default_memory_size(void);

typedef struct memory_shares {
    size_t threads;   /* each holds a piece of text, or tables for a sort */
    size_t key_bytes; /* for keys and indices, and what sorting them takes */
} memory_shares;

memory_shares share_memory(size_t bytes, size_t threads);

#endif
