/* The arrays of one stable sort: as they go in, as they must come out, and as they are. */
#ifndef CLEAT_TESTS_SORT_STABLE_TRIAL_H
#define CLEAT_TESTS_SORT_STABLE_TRIAL_H

#include <stdbool.h>

#include "support/keys.h"

typedef struct trial_array {
    size_t bytes;
    char *input, *expected, *actual;
} trial_array;

/* The caller sets the fields up to `seed`. */
typedef struct trial {
    size_t count;
    cleat_type type;
    size_t value_bytes;
    bool is_argsort;
    key_shape shape;
    unsigned flags;
    uint64_t seed;
    trial_array keys, values;
} trial;

trial trial_open(trial wanted);
void trial_close(trial *used);

/* After a change to the input keys. */
void trial_expect_anew(trial *changed);

/* Each starts from the input. */
cleat_status trial_sort(trial *run, cleat_engine *engine);
cleat_status trial_sort_accessors(trial *run, cleat_engine *engine);

cleat_type trial_index_type(const trial *run);

void assert_trial_sorted(const trial *run);

/* Opens the trial, sorts it, checks it and closes it. */
void assert_sorts_stably(cleat_engine *engine, trial wanted);

#endif
