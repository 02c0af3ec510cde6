/* What the plain, the stable and the segmented sort all need to fill in a call of their kernels, and to end it. */
#ifndef CLEAT_SORT_DEVICE_CALL_H
#define CLEAT_SORT_DEVICE_CALL_H

#include "runtime/kernel_set.h"
#include "sort/kernels/layout.h"

sort_coding cleat_sort_coding(cleat_type type, bool descending);

/* The room that a list takes in a work buffer, so that the next starts on a cache line. */
size_t cleat_list_bytes(size_t entries, size_t entry_bytes);

/* Adds to the chain a copy of the first `bytes` of `scratch`, to byte `offset` of `to`. */
void cleat_copy_back(cleat_chain *chain, cl_mem scratch, cl_mem to, size_t offset, size_t bytes);

#endif
