/* Work on a stream of pieces: taken in order, transformed in parallel, delivered in order. */
#ifndef CLEAT_CLI_PIPELINE_H
#define CLEAT_CLI_PIPELINE_H

#include <stdbool.h>
#include <stddef.h>

/* Past this many, the two ordered stages bound the speed. */
enum { MAX_WORKERS = 16 };

/* One worker, numbered below MAX_WORKERS, carries a piece through all three stages. No two `take` calls overlap, nor
 * two `deliver` calls. `take` returns false when no piece is left. */
typedef struct pipeline_stages {
    bool (*take)(void *context, size_t worker);
    void (*transform)(void *context, size_t worker);
    void (*deliver)(void *context, size_t worker);
} pipeline_stages;

/* The caller is worker 0. Others start as pieces arrive, so one piece starts no thread. */
void run_pipeline(const pipeline_stages *stages, void *context, size_t threads);

#endif
