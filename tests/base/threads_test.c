#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/threads.h"
#include "support/test.h"

enum { THREADS = 4, ROWS = 200, COLUMNS = 50 };

static void visit_cell(void *row, size_t column) {
    ((atomic_int *)row)[column]++;
}

static void visit_row(void *cells, size_t row) {
    cleat_parallel_for(THREADS, COLUMNS, visit_cell, (atomic_int *)cells + row * COLUMNS);
}

TEST(nested_loops_visit_each_index_once) {
    static atomic_int cells[ROWS * COLUMNS];
    cleat_parallel_for(THREADS, 0, visit_row, NULL);
    cleat_parallel_for(THREADS, ROWS, visit_row, cells);
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        assert_int_equal(cells[i], 1);
}

typedef struct meeting {
    atomic_uint present, shielded; /* a bit for each worker */
} meeting;

static void meet(void *context, unsigned worker) {
    meeting *all = context;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    all->shielded |= (unsigned)(sigismember(&blocked, SIGINT) && !sigismember(&blocked, SIGSEGV)) << worker;
    all->present |= 1u << worker;
    uint64_t deadline_ns = cleat_now_ns() + UINT64_C(30000000000);
    while (all->present != (1u << THREADS) - 1 && cleat_now_ns() < deadline_ns)
        sched_yield();
}

static bool all_workers_meet(void) {
    meeting all = {0};
    cleat_parallel(THREADS, meet, &all);
    return all.present == (1u << THREADS) - 1 && all.shielded == all.present - 1;
}

TEST(workers_run_at_once_and_take_no_asynchronous_signal) {
    for (int round = 0; round < 20; round++)
        assert_true(all_workers_meet());
}

TEST(the_child_of_a_fork_gets_new_threads) {
    assert_true(all_workers_meet());
    pid_t child = fork();
    if (child == 0)
        _exit(!all_workers_meet());
    int outcome = -1;
    waitpid(child, &outcome, 0);
    assert_int_equal(outcome, 0);
    assert_true(all_workers_meet());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_visit_each_index_once),
        cmocka_unit_test(workers_run_at_once_and_take_no_asynchronous_signal),
        cmocka_unit_test(the_child_of_a_fork_gets_new_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
