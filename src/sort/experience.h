/* What the jobs so far have shown about the model. Its constants come from one machine, and another's GPU, bus or
 * processor may be several times faster or slower. Thread-safe; a race costs an observation. */
#ifndef CLEAT_SORT_EXPERIENCE_H
#define CLEAT_SORT_EXPERIENCE_H

#include "sort/model.h"

typedef struct cleat_experience cleat_experience;

/* Of an engine's GPU and its host, with jobs of about this kind and size. NULL if there is no memory for it. */
cleat_experience *cleat_experience_of(cleat_device *gpu, cleat_sort_kind kind, size_t count);

typedef struct cleat_advice {
    bool on_gpu;
    bool is_trial; /* the other place is expected to be faster, but that is due for a check */
} cleat_advice;

cleat_advice cleat_experience_advise(cleat_experience *known, cleat_sort_times model);

void cleat_experience_add(cleat_experience *known, cleat_sort_times model, bool on_gpu, double actual_ns);

#endif
