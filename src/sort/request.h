/* What every front of the sort's family is asked for. */
#ifndef CLEAT_SORT_REQUEST_H
#define CLEAT_SORT_REQUEST_H

#include "runtime/require.h"

typedef struct cleat_sort_request {
    size_t count;
    cleat_type type;
    bool descending;
} cleat_sort_request;

#endif
