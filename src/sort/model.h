/* What `auto` expects a sort of host data to cost. */
#ifndef CLEAT_SORT_MODEL_H
#define CLEAT_SORT_MODEL_H

#include "sort/choice.h"

/* How much sooner a warm GPU would finish than the host. Negative if later. */
double cleat_sort_saving_ns(const cleat_sort_job *job, unsigned threads);

#endif
