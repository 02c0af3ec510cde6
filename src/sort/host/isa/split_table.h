/* The permutations that partition eight lanes. */
#ifndef CLEAT_SORT_HOST_ISA_SPLIT_TABLE_H
#define CLEAT_SORT_HOST_ISA_SPLIT_TABLE_H

#include <stdint.h>

/* For each mask: the numbers of the lanes whose bit is set, then of the others, in order, four bits to a number. */
extern const uint32_t cleat_split_table[256] __attribute__((visibility("hidden")));

#endif
