/* What the jobs so far have shown about the model. Its constants come from one machine, and another's GPU, bus or
 * processor may be several times faster or slower. Thread-safe; a race costs an observation. */
#ifndef CLEAT_SORT_EXPERIENCE_H
#define CLEAT_SORT_EXPERIENCE_H

#include "sort/model.h"

typedef struct cleat_experience cleat_experience;

/* Of an engine's GPU and its host, with one kind of sort. NULL if there is no memory for it. */
cleat_experience *cleat_experience_of(cleat_device *gpu, cleat_sort_kind kind);

/* The model's times, corrected. */
cleat_sort_times cleat_experience_expect(const cleat_experience *known, cleat_sort_times model);

void cleat_experience_add(cleat_experience *known, cleat_sort_times model, bool on_gpu, double actual_ns);

#endif
