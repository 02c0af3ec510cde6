/* Where a sort of host data runs. */
#ifndef CLEAT_SORT_CHOICE_H
#define CLEAT_SORT_CHOICE_H

#include "runtime/engine.h"
#include "sort/request.h"

typedef enum cleat_sort_kind {
    CLEAT_SORT_KEYS,
    CLEAT_SORT_PAIRS,
    CLEAT_SORT_INDICES,
    CLEAT_SORT_SEGMENTS
} cleat_sort_kind;

/* A call that has passed its checks. */
typedef struct cleat_sort_job {
    cleat_sort_kind kind;
    cleat_sort_request request;
    size_t payload_bytes; /* of a payload or an index */
    size_t segments;
    bool movable; /* the data is behind accessors, so the host has to copy it too */

    const void *context;
    cleat_status (*on_host)(const void *context, unsigned threads);
    /* Unless an accessor has failed, a failure leaves data from which `on_host` gets the right result. */
    cleat_status (*on_device)(const void *context, cleat_device *device, unsigned threads);
    /* May be NULL. Finishes a job whose keys are in order already, or in reverse order, and says whether they were. */
    bool (*finish_monotonic)(const void *context);
} cleat_sort_job;

/* Runs the job where the engine, which may be NULL, says or chooses, and records where and why.
 * With fewer than two keys only CLEAT_SORT_INDICES has anything to do, and the host does that. */
cleat_status cleat_sort_run(cleat_engine *engine, const cleat_sort_job *job);

#endif
