/* Drivers install handlers of two sorts. Some mend a fault and go on: PoCL steps over a kernel's division by zero, and
 * Intel's driver moves pages on SIGSEGV. Those are kept behind a router, which gives each fault to its owner.
 * The rest, such as LLVM's, only tidy up before dying. Those are dropped. */
#include "runtime/drivers/signals.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "base/error.h"
#include "runtime/drivers/libraries.h"

typedef void (*plain_handler)(int);
typedef void (*handler)(int, siginfo_t *, void *);
typedef int (*jvm_handler)(int, siginfo_t *, void *, int abort_if_unknown);

/* Faults come first. */
enum { FAULTS = 5 };
static const int guarded[CLEAT_GUARDED_SIGNALS] = {SIGFPE,  SIGSEGV, SIGBUS,  SIGILL,  SIGTRAP, SIGABRT,
                                                   SIGSYS,  SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                                   SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

typedef struct route {
    atomic_bool installed;
    struct sigaction program; /* these two are set once, before the router is installed */
    jvm_handler jvm;
    atomic_bool program_has_run;
    _Atomic(handler) driver;
} route;

static route routes[FAULTS];
static _Thread_local unsigned watches;

/* CLEAT_GUARDED_SIGNALS for any other signal. */
static size_t index_of(int number) {
    size_t i = 0;
    while (i < CLEAT_GUARDED_SIGNALS && guarded[i] != number)
        i++;
    return i;
}

static bool is_function(const struct sigaction *action) {
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static bool was_sent(const siginfo_t *info) {
    return info->si_code <= 0;
}

/* Does what the kernel would have done without the router. */
static void pass_to_program(int number, siginfo_t *info, void *context) {
    route *way = &routes[index_of(number)];
    bool spent = (way->program.sa_flags & SA_RESETHAND) && atomic_exchange(&way->program_has_run, true);
    if (is_function(&way->program) && !spent) {
        if (way->program.sa_flags & SA_SIGINFO)
            way->program.sa_sigaction(number, info, context);
        else
            way->program.sa_handler(number);
    } else if (way->program.sa_handler != SIG_IGN || !was_sent(info)) {
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        (void)raise(number);
    }
}

static void route_fault(int number, siginfo_t *info, void *context) {
    route *way = &routes[index_of(number)];
    int saved_errno = errno;
    if (!way->jvm || !way->jvm(number, info, context, false)) {
        /* PoCL would step over anyone's division. For SIGFPE, si_addr is the instruction. */
        bool is_programs = was_sent(info) || (number == SIGFPE && cleat_is_program_code(info->si_addr));
        (is_programs ? pass_to_program : atomic_load(&way->driver))(number, info, context);
    }
    errno = saved_errno;
}

/* If the handler is HotSpot's: the entry that handles a signal only if it is the JVM's own, and says whether it was. */
static jvm_handler jvm_behind(const struct sigaction *action) {
    Dl_info place;
    bool in_library = is_function(action) && dladdr((void *)action->sa_handler, &place);
    void *library = in_library ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return NULL;
    jvm_handler entry = dlsym(library, "JVM_handle_linux_signal");
    if (!entry)
        entry = dlsym(library, "JVM_handle_bsd_signal");
    dlclose(library);
    return entry;
}

/* Only once: a handler that the program installs later may chain to the router, and must not be chained to in turn. */
static void install_router(int number, const struct sigaction *program) {
    route *way = &routes[index_of(number)];
    if (atomic_exchange(&way->installed, true))
        return;
    way->program = *program;
    way->jvm = jvm_behind(program);
    struct sigaction router = *program;
    router.sa_sigaction = route_fault;
    router.sa_flags = (int)((unsigned)program->sa_flags & ~(unsigned)SA_RESETHAND) | SA_SIGINFO;
    sigaction(number, &router, NULL);
    cleat_log("signal %d is now shared between the %s and a driver", number, way->jvm ? "JVM" : "program");
}

/* A handler that runs only once cannot be there to mend faults. */
static void set_driver_handler(int number, const struct sigaction *wanted, const struct sigaction *program) {
    if (wanted->sa_flags & SA_RESETHAND)
        return;
    handler next = is_function(wanted) && wanted->sa_sigaction != route_fault ? wanted->sa_sigaction : pass_to_program;
    atomic_store(&routes[index_of(number)].driver, next);
    if (next != pass_to_program)
        install_router(number, program);
}

static int intercepted_sigaction(int number, const struct sigaction *wanted, struct sigaction *previous) {
    size_t index = index_of(number);
    /* The program may itself use a library that a driver depends on, such as a line editor. */
    bool is_drivers = index < FAULTS || watches > 0 || (wanted && (wanted->sa_flags & SA_RESETHAND));
    if (index == CLEAT_GUARDED_SIGNALS || !is_drivers)
        return sigaction(number, wanted, previous);

    struct sigaction current;
    if (sigaction(number, NULL, &current) != 0)
        return -1;
    struct sigaction seen = current;
    if (index < FAULTS) {
        handler driver = atomic_load(&routes[index].driver);
        seen = (struct sigaction){.sa_sigaction = driver ? driver : pass_to_program, .sa_flags = SA_SIGINFO};
        if (wanted)
            set_driver_handler(number, wanted, &current);
    }
    if (previous)
        *previous = seen;
    return 0;
}

static plain_handler intercepted_signal(int number, plain_handler wanted) {
    struct sigaction action = {.sa_handler = wanted, .sa_flags = SA_RESTART}, previous;
    if (intercepted_sigaction(number, &action, &previous) != 0)
        return SIG_ERR;
    /* The caller would not pass on the arguments that the driver's side of the router needs. */
    return index_of(number) < FAULTS ? SIG_DFL : previous.sa_handler;
}

void cleat_signals_intercept(void *library) {
    cleat_redirect_import(library, "sigaction", intercepted_sigaction);
    cleat_redirect_import(library, "signal", intercepted_signal);
}

void cleat_signals_watch(cleat_signal_watch *watch) {
    cleat_mark_program_code();
    watches++;
    for (size_t i = 0; i < CLEAT_GUARDED_SIGNALS; i++)
        sigaction(guarded[i], NULL, &watch->before[i]);
}

void cleat_signals_repair(const cleat_signal_watch *watch) {
    watches--;
    for (size_t i = 0; i < CLEAT_GUARDED_SIGNALS; i++) {
        const struct sigaction *before = &watch->before[i];
        struct sigaction now;
        if (sigaction(guarded[i], NULL, &now) != 0 || now.sa_handler == before->sa_handler || !is_function(&now) ||
            cleat_is_program_code((void *)now.sa_handler))
            continue;
        sigaction(guarded[i], before, NULL);
        if (i < FAULTS)
            set_driver_handler(guarded[i], &now, before);
        cleat_log("took signal %d back from a driver", guarded[i]);
    }
}
