#include "base/threads.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

enum { STACK_BYTES = 1 << 20 };

/* Lives on its caller's stack. It is on the list while it has places left. */
typedef struct job {
    void (*work)(void *context, unsigned worker);
    void *context;
    unsigned places, joined, running;
    pthread_cond_t finished;
    struct job *next;
} job;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t posted;
    job *jobs;
    unsigned threads;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, 0};

static void unlist(const job *target) {
    job **link = &pool.jobs;
    while (*link && *link != target)
        link = &(*link)->next;
    if (*link)
        *link = target->next;
}

static void *serve(void *unused) {
    (void)unused;
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (!pool.jobs)
            pthread_cond_wait(&pool.posted, &pool.lock);
        job *taken = pool.jobs;
        unsigned worker = ++taken->joined;
        taken->running++;
        if (worker == taken->places)
            unlist(taken);

        pthread_mutex_unlock(&pool.lock);
        taken->work(taken->context, worker);
        pthread_mutex_lock(&pool.lock);

        if (--taken->running == 0)
            pthread_cond_signal(&taken->finished);
    }
    return NULL;
}

/* The child of a fork has none of the threads, nor the callers whose jobs were listed. */
static void reset_in_child(void) {
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.posted, NULL);
    pool.jobs = NULL;
    pool.threads = 0;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, reset_in_child);
}

static bool start_shielded(const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    pthread_t thread;
#ifdef _WIN32
    return pthread_create(&thread, attributes, run, argument) == 0;
#else
    /* A fault with its signal blocked kills the process past every handler, so those stay open. */
    static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++)
        sigdelset(&blocked, FAULTS[i]);

    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(&thread, attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
#endif
}

bool cleat_thread_start(void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);

    bool started = start_shielded(&attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return started;
}

void cleat_parallel(unsigned threads, void (*work)(void *context, unsigned worker), void *context) {
    if (threads <= 1) {
        work(context, 0);
        return;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);

    job posted = {.work = work,
                  .context = context,
                  .places = (threads < CLEAT_MAX_THREADS ? threads : CLEAT_MAX_THREADS) - 1,
                  .finished = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&pool.lock);
    while (pool.threads < posted.places && cleat_thread_start(serve, NULL))
        pool.threads++;
    posted.next = pool.jobs;
    pool.jobs = &posted;
    pthread_mutex_unlock(&pool.lock);
    for (unsigned i = 0; i < posted.places; i++)
        pthread_cond_signal(&pool.posted);

    work(context, 0);

    pthread_mutex_lock(&pool.lock);
    unlist(&posted);
    while (posted.running)
        pthread_cond_wait(&posted.finished, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_destroy(&posted.finished);
}

typedef struct loop {
    void (*task)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
} loop;

static void run_tasks(void *context, unsigned worker) {
    (void)worker;
    loop *tasks = context;
    for (size_t index; (index = atomic_fetch_add(&tasks->next, 1)) < tasks->count;)
        tasks->task(tasks->context, index);
}

void cleat_parallel_for(unsigned threads, size_t count, void (*task)(void *context, size_t index), void *context) {
    loop tasks = {task, context, count, 0};
    cleat_parallel(count < threads ? (unsigned)count : threads, run_tasks, &tasks);
}
