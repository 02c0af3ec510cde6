/* Processes that build one kernel at once, on an empty program cache. This one loads no driver, so it may fork. */
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/fake_gpu/fixture.h"
#include "support/folder.h"

enum { PATIENCE_SECONDS = 120 };

typedef enum fate { SURVIVES, DIES_BEFORE_WRITING, DIES_HALF_WAY, DIES_BEFORE_RENAMING } fate;

static const char SOURCE[] = "kernel void answer(global int *out) { *out = 42; }";

static fate own_fate;
static pthread_barrier_t *writers; /* so that all have missed the cache, and write at the same time */

__typeof__(write) __real_write, __wrap_write;

ssize_t __wrap_write(int file, const void *content, size_t bytes) {
    if (writers)
        pthread_barrier_wait(writers);
    if (own_fate == SURVIVES)
        return __real_write(file, content, bytes);
    (void)__real_write(file, content, bytes * (own_fate - DIES_BEFORE_WRITING) / 2);
    return raise(SIGKILL);
}

/* Exits with the number of programs that it had to compile. */
static pid_t start_process(fate its_fate) {
    pid_t child = fork();
    if (child)
        return child;
    alarm(PATIENCE_SECONDS);
    own_fate = its_fate;
    require_fake_gpu();
    cleat_engine *engine;
    cleat_kernel *kernel;
    cl_mem out;
    int answer = 0;
    open_gpu(&engine);
    assert_ok(cleat_kernel_build(engine, SOURCE, "answer", NULL, &kernel));
    assert_ok(cleat_buffer_create(engine, &answer, sizeof answer, &out));
    assert_ok(cleat_launch(kernel, cleat_range_of(1), (cleat_arg[]){cleat_arg_buffer(out)}, 1));
    assert_ok(cleat_buffer_read(engine, out, 0, &answer, sizeof answer));
    assert_int_equal(answer, 42);
    _exit((int)fake_gpu_calls(FAKE_COMPILE));
}

static void assert_ends(pid_t child, int expected) {
    int outcome = -1;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    if (outcome == W_EXITCODE(EXIT_SKIPPED, 0))
        exit(EXIT_SKIPPED);
    assert_int_equal(outcome, expected);
}

TEST(writers_that_race_or_are_killed_leave_one_sound_entry) {
    static const fate FATES[] = {DIES_BEFORE_WRITING, SURVIVES, DIES_HALF_WAY, SURVIVES, DIES_BEFORE_RENAMING};
    assert_ends(start_process(DIES_HALF_WAY), SIGKILL);
    assert_int_equal(count_paths("cache/*.program", NULL), 0);

    pthread_barrierattr_t across_processes;
    pthread_barrierattr_init(&across_processes);
    pthread_barrierattr_setpshared(&across_processes, PTHREAD_PROCESS_SHARED);
    writers = mmap(NULL, sizeof *writers, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(pthread_barrier_init(writers, &across_processes, COUNT_OF(FATES)), 0);
    pid_t children[COUNT_OF(FATES)];
    for (size_t i = 0; i < COUNT_OF(FATES); i++)
        children[i] = start_process(FATES[i]);
    for (size_t i = 0; i < COUNT_OF(FATES); i++)
        assert_ends(children[i], FATES[i] == SURVIVES ? W_EXITCODE(1, 0) : SIGKILL);
    munmap(writers, sizeof *writers);
    writers = NULL;

    assert_int_equal(count_paths("cache/*.program", NULL), 1);
    assert_ends(start_process(SURVIVES), W_EXITCODE(0, 0));
}

int main(void) {
    setenv("CLEAT_CACHE_DIR", "cache", 1);
    const struct CMUnitTest tests[] = {folder_test(writers_that_race_or_are_killed_leave_one_sound_entry)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
