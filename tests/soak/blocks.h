#ifndef CLEAT_TESTS_SOAK_BLOCKS_H
#define CLEAT_TESTS_SOAK_BLOCKS_H

#include <stddef.h>

size_t count_cleats_blocks(void);

#endif
