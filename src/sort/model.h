/* What `auto` expects a sort of host data to cost. */
#ifndef CLEAT_SORT_MODEL_H
#define CLEAT_SORT_MODEL_H

#include "sort/choice.h"

typedef struct cleat_sort_times {
    double host_ns, gpu_ns;
} cleat_sort_times;

/* For uniform keys, and a GPU that is awake. `gpu` is NULL while it is not known. */
cleat_sort_times cleat_sort_model(const cleat_sort_job *job, unsigned threads, const cleat_device *gpu);

#endif
