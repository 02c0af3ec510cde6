/* What the host sorts' tests use of cmocka, since cross compilers come without it. The first failure ends the run. */
#ifndef CLEAT_TESTS_SORT_HOST_CROSS_CMOCKA_H
#define CLEAT_TESTS_SORT_HOST_CROSS_CMOCKA_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define fail_msg(...) (printf("%s:%d: ", __FILE__, __LINE__), printf(__VA_ARGS__), puts(""), exit(EXIT_FAILURE))
#define skip()        (void)puts("skipped")

#define assert_true(claim)               ((claim) ? (void)0 : fail_msg("%s is false", #claim))
#define assert_false(claim)              assert_true(!(claim))
#define assert_null(pointer)             assert_true((pointer) == NULL)
#define assert_int_equal(a, b)           assert_true((a) == (b))
#define assert_memory_equal(a, b, bytes) assert_true(memcmp(a, b, bytes) == 0)

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

#define cmocka_unit_test(function)                                                                                     \
    { #function, function }

static inline int run_tests(const struct CMUnitTest *tests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        puts(tests[i].name);
        tests[i].run(NULL);
    }
    return EXIT_SUCCESS;
}

#define cmocka_run_group_tests_name(name, tests, set_up, tear_down) run_tests(tests, sizeof(tests) / sizeof *(tests))

#endif
