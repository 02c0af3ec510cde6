/* What the tests use of cmocka, since cross compilers come without it. The first failure ends the run.
 * A test whose name stands in CLEAT_SKIP is skipped. */
#ifndef CLEAT_TESTS_PLATFORMS_CMOCKA_H
#define CLEAT_TESTS_PLATFORMS_CMOCKA_H

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define print_error(...)   (void)fprintf(stderr, __VA_ARGS__)
#define print_message(...) (void)printf(__VA_ARGS__)
#define fail_msg(...)      (printf("%s:%d: ", __FILE__, __LINE__), printf(__VA_ARGS__), puts(""), exit(EXIT_FAILURE))
#define skip()             (puts("  skipped"), longjmp(cmocka_after_test, 1))

#define assert_true(claim)                   ((claim) ? (void)0 : fail_msg("%s is false", #claim))
#define assert_false(claim)                  assert_true(!(claim))
#define assert_null(pointer)                 assert_true((pointer) == NULL)
#define assert_non_null(pointer)             assert_true((const void *){pointer} != NULL)
#define assert_ptr_equal(a, b)               assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b)           assert_true((const void *)(a) != (const void *)(b))
#define assert_int_not_equal(a, b)           assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_string_equal(a, b)            assert_true(strcmp(a, b) == 0)
#define assert_memory_equal(a, b, bytes)     assert_true(memcmp(a, b, bytes) == 0)
#define assert_memory_not_equal(a, b, bytes) assert_true(memcmp(a, b, bytes) != 0)
#define assert_int_equal(a, b)               cmocka_compare((uintmax_t)(a), (uintmax_t)(b), __FILE__, __LINE__)
#define assert_in_range(value, least, most)  assert_true(cmocka_is_within(value, least, most))

/* Weak, so that a program's files share it. */
__attribute__((weak)) jmp_buf cmocka_after_test;

static inline void cmocka_compare(uintmax_t got, uintmax_t expected, const char *file, int line) {
    if (got != expected) {
        printf("%s:%d: %ju is not %ju\n", file, line, got, expected);
        exit(EXIT_FAILURE);
    }
}

static inline int cmocka_is_within(uintmax_t value, uintmax_t least, uintmax_t most) {
    return value >= least && value <= most;
}

typedef int cmocka_fixture(void **state);

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
    cmocka_fixture *set_up, *tear_down;
};

#define cmocka_unit_test_setup_teardown(function, set_up, tear_down)                                                   \
    { #function, function, set_up, tear_down }
#define cmocka_unit_test(function) cmocka_unit_test_setup_teardown(function, NULL, NULL)

static inline void cmocka_run(const struct CMUnitTest *test, void **state) {
    if (setjmp(cmocka_after_test) == 0)
        test->run(state);
}

static inline int _cmocka_run_group_tests(const char *name, const struct CMUnitTest *tests, size_t count,
                                          cmocka_fixture *set_up, cmocka_fixture *tear_down) {
    (void)name;
    void *state = NULL;
    assert_true(!set_up || set_up(&state) == 0);
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        const char *skipped = getenv("CLEAT_SKIP");
        if (skipped && strstr(skipped, test->name)) {
            printf("skipped: %s\n", test->name);
            continue;
        }
        puts(test->name);
        (void)fflush(stdout);
        assert_true(!test->set_up || test->set_up(&state) == 0);
        cmocka_run(test, &state);
        assert_true(!test->tear_down || test->tear_down(&state) == 0);
    }
    return tear_down ? tear_down(&state) : EXIT_SUCCESS;
}

#define cmocka_run_group_tests_name(name, tests, set_up, tear_down)                                                    \
    _cmocka_run_group_tests(name, tests, sizeof(tests) / sizeof *(tests), set_up, tear_down)
#define cmocka_run_group_tests(tests, set_up, tear_down) cmocka_run_group_tests_name("", tests, set_up, tear_down)

#endif
