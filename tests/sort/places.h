/* What the sorts' tests on the fake GPU share: an engine that would use it, and the check of where a sort ran. */
#ifndef CLEAT_TESTS_SORT_PLACES_H
#define CLEAT_TESTS_SORT_PLACES_H

#include <string.h>

#include "runtime/fake_gpu/fixture.h"

/* With one thread and its GPU awake. */
static inline cleat_engine *open_awake(const char *selector) {
    cleat_engine *engine;
    cl_command_queue queue;
    assert_ok(cleat_engine_open(selector, &engine));
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, 1));
    assert_ok(cleat_engine_queue(engine, &queue));
    return engine;
}

static inline void assert_ran_on(const char *place, const char *reason) {
    assert_string_equal(cleat_last_engine(), place);
    if (!strstr(cleat_last_reason(), reason))
        fail_msg("expected \"%s\" in \"%s\"", reason, cleat_last_reason());
}

#endif
