/* The child of a fork can use all that the parent made, whatever the parent's other threads were doing with it. */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jobs.h"
#include "text/match/host/automaton.h"

enum { FORKS = 20, PATIENCE_SECONDS = 20 };

static workshop shop;
static atomic_bool is_over, pauses;
static sem_t paused, forked;

__typeof__(cleat_automaton_create) __real_cleat_automaton_create, __wrap_cleat_automaton_create;

cleat_status __wrap_cleat_automaton_create(const cleat_dictionary *dictionary, cleat_automaton **automaton) {
    if (atomic_exchange(&pauses, false)) {
        sem_post(&paused);
        sem_wait(&forked);
    }
    return __real_cleat_automaton_create(dictionary, automaton);
}

static void assert_a_child_does_every_job(void) {
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        for (job which = 0; which < JOBS; which++)
            if (!does_right(&shop, which))
                _exit(1 + (int)which);
        close_workshop(shop);
        _exit(0);
    }
    int outcome = -1;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_int_equal(outcome, 0);
}

static void *keep_working(void *unused) {
    for (job which = 0; !is_over; which = (which + 1) % JOBS)
        assert_true(does_right(&shop, which));
    return unused;
}

TEST(a_child_works_though_the_parent_was_busy) {
    pthread_t busy;
    shop = open_workshop("auto", 3);
    assert_int_equal(pthread_create(&busy, NULL, keep_working, NULL), 0);
    for (int i = 0; i < FORKS; i++)
        assert_a_child_does_every_job();
    is_over = true;
    pthread_join(busy, NULL);
    close_workshop(shop);
}

static void *search(void *unused) {
    assert_true(does_right(&shop, COUNT));
    return unused;
}

TEST(a_child_searches_though_the_parent_was_building_the_automaton) {
    pthread_t builder;
    shop = open_workshop("host", 1);
    sem_init(&paused, 0, 0);
    sem_init(&forked, 0, 0);
    pauses = true;
    assert_int_equal(pthread_create(&builder, NULL, search, NULL), 0);
    sem_wait(&paused);
    assert_a_child_does_every_job();
    sem_post(&forked);
    pthread_join(builder, NULL);
    close_workshop(shop);
}

int main(void) {
    prepare_jobs(JOBS);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_works_though_the_parent_was_busy),
        cmocka_unit_test(a_child_searches_though_the_parent_was_building_the_automaton),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
