/* A few stable sorts, short enough for Oclgrind to watch for races and for accesses out of bounds. */
#include "sort/stable/trial.h"
#include "support/sorting.h"
#include "support/test.h"

enum { COUNT = 421 };

static cleat_engine *engine;

TEST(gathered_payloads_sort) {
    assert_sorts_stably(engine, (trial){.count = COUNT, .type = CLEAT_I16, .value_bytes = 3});
}

TEST(widened_indices_sort) {
    assert_sorts_stably(
        engine,
        (trial){.count = COUNT, .type = CLEAT_U16, .value_bytes = 8, .is_argsort = true, .shape = KEYS_HIGH_BITS});
}

int main(void) {
    engine = open_device_or_skip();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gathered_payloads_sort),
        cmocka_unit_test(widened_indices_sort),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(engine);
    return failures;
}
