/* The search for drivers happens once in a process, so each of its faults gets a child of its own. */
#include <sys/wait.h>
#include <unistd.h>

#include "operation.h"
#include "scarcity.h"

enum { SURVIVED, UNCLEAR, NOT_STRUCK };

static int search_with_fault(bool in_driver, unsigned nth) {
    if (in_driver)
        fake_gpu_fail(FAKE_QUERY, nth, FAKE_REFUSE, CL_OUT_OF_HOST_MEMORY);
    else
        fail_allocation(nth, false);
    cleat_status status;
    RUN(cleat_device_at(1));
    bool has_struck = fake_gpu_heal() || restore_memory();
    restore_memory();

    cleat_engine *engine;
    if (!TRY(cleat_engine_open("gpu", &engine))) {
        const char *problem = cleat_device_problem_at(0);
        return has_struck && status == CLEAT_ERROR_NO_DEVICE && problem && strcasestr(problem, "memory") ? SURVIVED
                                                                                                         : UNCLEAR;
    }
    return has_struck ? SURVIVED : NOT_STRUCK;
}

TEST(a_search_that_fails_finds_the_device_or_says_why_not) {
    for (int in_driver = 0; in_driver < 2; in_driver++) {
        unsigned nth = 0;
        for (int outcome = 0; WEXITSTATUS(outcome) != NOT_STRUCK;) {
            nth++;
            pid_t child = fork();
            if (child == 0)
                _exit(search_with_fault(in_driver, nth));
            assert_int_equal(waitpid(child, &outcome, 0), child);
            if (!WIFEXITED(outcome) || WEXITSTATUS(outcome) == UNCLEAR)
                fail_msg("%s %u ended the search with %#x", in_driver ? "query" : "allocation", nth, outcome);
        }
        assert_true(nth > 5);
    }
}

int main(void) {
    choose_fake_gpu();
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_search_that_fails_finds_the_device_or_says_why_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
