#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "dividing_kernel.h"
#include "runtime/driver.h"
#include "runtime/drivers/selector.h"
#include "scenario.h"

static volatile sig_atomic_t received[NSIG];
static sigjmp_buf recovery;

static void count(int number) {
    received[number]++;
}

static void count_and_recover(int number) {
    count(number);
    siglongjmp(recovery, 1);
}

static void handle(int number, void (*handler)(int)) {
    assert_int_equal(sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL), 0);
}

static void assert_program_receives(int number) {
    sig_atomic_t before = received[number];
    assert_int_equal(raise(number), 0);
    assert_int_equal(received[number], before + 1);
}

static cl_device_id load_pocl(void) {
    use_drivers("libpocl.so.2");
    cl_device_id device;
    if (cleat_select_device("opencl-cpu", &device) != CLEAT_OK)
        skip();
    return device;
}

/* Only on x86 does it trap. */
static void require_trapping_division(void) {
#if !defined(__x86_64__) && !defined(__i386__)
    skip();
#endif
}

/* PoCL has no handler for it on 32-bit x86. */
static void require_kernels_to_survive_division(void) {
#ifdef __i386__
    skip();
#endif
}

__attribute__((no_sanitize("integer-divide-by-zero"))) static void divide_by_zero(void) {
    received[0] = 7 / received[0]; /* there is no signal 0 */
}

TEST(pocl_leaves_the_programs_handlers_in_place) {
    const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,  SIGFPE,
                           SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        handle(numbers[i], count);
    cl_device_id device = load_pocl();
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_program_receives(numbers[i]);
    require_kernels_to_survive_division();
    assert_true(kernel_survives_division_by_zero(device));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_program_receives(numbers[i]);
}

TEST(each_division_by_zero_goes_to_its_owner) {
    require_trapping_division();
    require_kernels_to_survive_division();
    handle(SIGFPE, count_and_recover);
    cl_device_id device = load_pocl();
    for (volatile int round = 0; round < 2; round++) {
        if (sigsetjmp(recovery, true) == 0)
            divide_by_zero();
        assert_true(kernel_survives_division_by_zero(device));
        assert_int_equal(received[SIGFPE], round + 1);
    }
}

TEST(a_program_with_no_handler_still_dies_of_its_own_division) {
    require_trapping_division();
    handle(SIGFPE, SIG_DFL);
    load_pocl();
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        divide_by_zero();
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status));
    assert_int_equal(WTERMSIG(status), SIGFPE);
}

/* The fake driver ends the process if it gets SIGTERM or SIGBUS, and mends any SIGSEGV. */
static cl_device_id load_and_share_with(const char *driver) {
    handle(SIGTERM, count);
    handle(SIGBUS, count);
    handle(SIGSEGV, count);
    use_drivers(driver);
    cl_device_id device;
    assert_ok(cleat_select_device("gpu", &device));

    volatile char *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *page = 1;
    assert_int_equal(received[SIGSEGV], 0);
    assert_program_receives(SIGSEGV);
    assert_program_receives(SIGBUS);
    assert_program_receives(SIGTERM);
    return device;
}

/* This driver raises SIGTERM just after it installs its handler. */
TEST(a_drivers_handler_is_never_in_front) {
    void *program = load_and_share_with(FAKE("grabbing"));
    assert_int_equal(received[SIGTERM], 2);
    assert_int_equal(CL->clBuildProgram(program, 0, NULL, "", NULL, NULL), CL_SUCCESS);
    assert_int_equal(received[SIGTERM], 3);
}

TEST(what_a_constructor_took_is_given_back) {
    load_and_share_with(FAKE("early"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pocl_leaves_the_programs_handlers_in_place),
        cmocka_unit_test(each_division_by_zero_goes_to_its_owner),
        cmocka_unit_test(a_program_with_no_handler_still_dies_of_its_own_division),
        cmocka_unit_test(a_drivers_handler_is_never_in_front),
        cmocka_unit_test(what_a_constructor_took_is_given_back),
    };
    return run_scenarios(tests, COUNT_OF(tests));
}
