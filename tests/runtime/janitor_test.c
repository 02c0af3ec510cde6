#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/janitor.h"
#include "support/folder.h"
#include "support/test.h"

static atomic_int runs;

static bool count_once(void *context) {
    (void)context;
    runs++;
    return false;
}

static size_t thread_count(void) {
    return count_paths("/proc/self/task/*", NULL);
}

static void linger(void) {
    usleep(1300000);
    _exit(runs);
}

/* First, so that `linger` is registered before the janitor's own exit handler, as a driver's is. */
TEST(no_chore_runs_once_exit_has_begun) {
    pid_t child = fork();
    if (child == 0) {
        static cleat_chore chore = {.run = count_once};
        (void)atexit(linger);
        cleat_janitor_add(&chore);
        exit(0);
    }
    int outcome = -1;
    waitpid(child, &outcome, 0);
    assert_int_equal(outcome, 0);
}

TEST(the_thread_lives_only_while_there_are_chores) {
    cleat_chore kept = {.run = count_once};
    cleat_chore removed = kept;
    for (int round = 1; round <= 2; round++) {
        cleat_janitor_add(&kept);
        cleat_janitor_add(&removed);
        cleat_janitor_add(&kept);
        cleat_janitor_remove(&removed);
        size_t with_janitor = thread_count();
        for (int naps = 0; thread_count() == with_janitor; naps++) {
            assert_true(naps < 6000);
            usleep(10000);
        }
        assert_int_equal(runs, round);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_chore_runs_once_exit_has_begun),
        cmocka_unit_test(the_thread_lives_only_while_there_are_chores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
