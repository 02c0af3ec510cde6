/* A stable sort, apart from where its arrays are. */
#ifndef CLEAT_SORT_STABLE_REQUEST_H
#define CLEAT_SORT_STABLE_REQUEST_H

#include "sort/request.h"

/* The values are payloads, which move with their keys, or an argsort's indices, which are only written. */
typedef struct cleat_stable_request {
    cleat_sort_request keys;
    size_t value_bytes;
    bool is_argsort;
} cleat_stable_request;

#endif
