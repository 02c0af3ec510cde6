/* What a GPU must get right before `auto` gives it a stable sort. */
#ifndef CLEAT_SORT_STABLE_SELF_TEST_H
#define CLEAT_SORT_STABLE_SELF_TEST_H

#include "runtime/trust.h"
#include "sort/stable/request.h"

/* The test that uses the same program as the request. */
cleat_self_test cleat_stable_self_test(cleat_stable_request request);

#endif
