/* Threads that share engines, matchers, dictionaries and pools. It is meant for ThreadSanitizer above all. */
#include <pthread.h>

#include "jobs.h"
#include "runtime/fake_gpu/fixture.h"

enum { CALLERS = 3, WORKERS = 3 };

typedef struct crew {
    workshop shop;
    size_t jobs;
    pthread_barrier_t start;
} crew;

/* All start on the same job, so they race for whatever it builds first, and then they drift apart. */
static void *work(void *context) {
    crew *all = context;
    pthread_barrier_wait(&all->start);
    for (job which = 0; which < all->jobs; which++)
        if (!does_right(&all->shop, which))
            fail_msg("job %d went wrong", (int)which);
    return NULL;
}

static void share(const char *selector, size_t jobs) {
    crew all = {.shop = open_workshop(selector, WORKERS), .jobs = jobs};
    pthread_t callers[CALLERS];
    pthread_barrier_init(&all.start, NULL, CALLERS);
    for (size_t i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i], NULL, work, &all), 0);
    for (size_t i = 0; i < CALLERS; i++)
        pthread_join(callers[i], NULL);
    pthread_barrier_destroy(&all.start);
    close_workshop(all.shop);
}

TEST(threads_share_the_host_and_all_that_is_immutable) {
    share("auto", JOBS);
}

TEST(threads_share_a_device_and_its_pools) {
    share("gpu", DEVICE_JOBS);
}

int main(void) {
    require_fake_gpu();
    prepare_jobs(JOBS);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_the_host_and_all_that_is_immutable),
        gpu_test(threads_share_a_device_and_its_pools),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
