#include <pthread.h>
#include <string.h>

#include "base/error.h"
#include "support/test.h"

TEST(a_message_can_wrap_the_last_at_any_length) {
    char expected[4000];
    char *start = expected + sizeof expected - sizeof "100%s";
    memcpy(start, "100%s", sizeof "100%s");
    cleat_set_error(-5, "%s", start);
    while (start > expected) {
        *--start = 'a';
        cleat_set_error(cleat_last_driver_error(), "a%s", cleat_last_error());
        assert_string_equal(cleat_last_error(), start);
    }
    assert_int_equal(cleat_last_driver_error(), -5);
    assert_int_equal(cleat_fail(CLEAT_ERROR_ARGUMENT, "short"), CLEAT_ERROR_ARGUMENT);
    assert_string_equal(cleat_last_error(), "short");
    assert_int_equal(cleat_last_driver_error(), 0);
}

static void *fail_elsewhere(void *failure) {
    cleat_set_error(-4, "[%s]%2000s", cleat_last_error(), "");
    cleat_failure_save(failure, CLEAT_ERROR_MEMORY);
    return NULL;
}

TEST(a_failure_stays_on_its_thread_until_it_is_raised) {
    cleat_failure failure = {0};
    cleat_set_error(0, "mine");
    assert_ok(cleat_failure_raise(&failure));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fail_elsewhere, &failure), 0);
    pthread_join(thread, NULL);
    assert_string_equal(cleat_last_error(), "mine");
    assert_fails(cleat_failure_raise(&failure), CLEAT_ERROR_MEMORY, "[]");
    assert_int_equal(cleat_last_driver_error(), -4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_can_wrap_the_last_at_any_length),
        cmocka_unit_test(a_failure_stays_on_its_thread_until_it_is_raised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
