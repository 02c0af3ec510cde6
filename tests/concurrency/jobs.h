/* One call of each kind, just large enough to be shared among threads. Other tests check the results themselves;
 * here a result is a checksum, which must be what one thread gets alone on the host. */
#ifndef CLEAT_TESTS_CONCURRENCY_JOBS_H
#define CLEAT_TESTS_CONCURRENCY_JOBS_H

#include "text/codec/harness.h"

/* What the jobs share. Whatever is built on first use has not been yet. */
typedef struct workshop {
    cleat_engine *engine;
    cleat_matcher *matcher, *automaton;
    cleat_pack_dictionary *dictionary;
    cleat_packed_table *table;
} workshop;

typedef enum job { SORT, SORT_BY_KEY, FIND, COUNT, PACK, UNPACK, LIMIT, SEGMENTS, SCAN, TRAIN, ROWS, JOBS } job;

/* The jobs from here on are the same on every engine, or take long to compile for a device. */
enum { DEVICE_JOBS = SEGMENTS };

/* Makes the inputs, and the results of the first `jobs` jobs. */
void prepare_jobs(size_t jobs);

workshop open_workshop(const char *selector, size_t threads);
void close_workshop(workshop shop);

/* Thread-safe. */
bool does_right(const workshop *shop, job which);

#endif
