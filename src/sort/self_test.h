/* What a GPU must get right before `auto` gives it a sort. */
#ifndef CLEAT_SORT_SELF_TEST_H
#define CLEAT_SORT_SELF_TEST_H

#include "runtime/trust.h"
#include "sort/choice.h"

/* The test that uses the same programs as the job. Without payloads, its keys must have 4 or 8 bytes. */
cleat_self_test cleat_sort_self_test(const cleat_sort_job *job);

#endif
