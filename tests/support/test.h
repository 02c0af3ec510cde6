/* cmocka, with the headers that it needs first. */
#ifndef CLEAT_TESTS_TEST_H
#define CLEAT_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <cleat/cleat.h>

/* The exit status of a program that lacks the device that it needs. */
enum { EXIT_SKIPPED = 77 };

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_ok(call)                                                                                                \
    do {                                                                                                               \
        if ((call) != CLEAT_OK)                                                                                        \
            fail_msg("%s: %s", #call, cleat_last_error());                                                             \
    } while (0)

/* The call fails with `status`, and the message holds `words`. */
#define assert_fails(call, status, words)                                                                              \
    do {                                                                                                               \
        assert_int_equal((call), (status));                                                                            \
        if (!__builtin_strstr(cleat_last_error(), (words)))                                                            \
            fail_msg("expected \"%s\" in \"%s\"", (words), cleat_last_error());                                        \
    } while (0)

#endif
