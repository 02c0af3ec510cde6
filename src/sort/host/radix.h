/* The method behind the stable sorts: a radix sort from the top, down to leaves that fit the cache. */
#ifndef CLEAT_SORT_HOST_RADIX_H
#define CLEAT_SORT_HOST_RADIX_H

#include "sort/host/stable_kernels.h"

typedef struct stable_job {
    const stable_kernels *kernels;
    const wide_kernels *word_sort;
    key_order order;
    size_t count, key_bytes, value_bytes;
    unsigned threads;
} stable_job;

/* Both return false, with nothing changed, if memory runs out. */
bool cleat_radix_sort(const stable_job *job, columns records);
bool cleat_radix_argsort(const stable_job *job, const void *keys, void *places);

#endif
