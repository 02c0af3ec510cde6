/* A stable sort for keys that are nearly in order. */
#ifndef CLEAT_SORT_HOST_MEND_H
#define CLEAT_SORT_HOST_MEND_H

#include "sort/host/radix.h"

/* Sorts the records, or if they have no values, writes their `places`. Returns false, with nothing changed, if too many
 * keys are out of order, if the radix sort would be sooner for another reason, or if memory runs out. */
bool cleat_mend_order(const stable_job *job, columns records, void *places);

#endif
