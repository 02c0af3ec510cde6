#include "runtime/janitor.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "base/threads.h"

/* Chores run with the lock held, so whoever takes it knows that none is inside a driver. */
static struct {
    pthread_mutex_t lock;
    cleat_chore *chores;
    bool awake, retired;
} janitor = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *do_rounds(void *unused) {
    (void)unused;
    for (bool again = true; again;) {
        nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
        pthread_mutex_lock(&janitor.lock);
        for (cleat_chore **link = &janitor.chores; *link && !janitor.retired;) {
            if ((*link)->run((*link)->context))
                link = &(*link)->next;
            else
                *link = (*link)->next;
        }
        again = janitor.awake = janitor.chores && !janitor.retired;
        pthread_mutex_unlock(&janitor.lock);
    }
    return NULL;
}

static void retire(void) {
    pthread_mutex_lock(&janitor.lock);
    janitor.retired = true;
    pthread_mutex_unlock(&janitor.lock);
}

static void reset_in_child(void) {
    pthread_mutex_init(&janitor.lock, NULL);
    janitor.chores = NULL;
    janitor.awake = false;
}

/* The link that points to `chore`, or else the list's last. */
static cleat_chore **link_to(const cleat_chore *chore) {
    cleat_chore **link = &janitor.chores;
    while (*link && *link != chore)
        link = &(*link)->next;
    return link;
}

/* Exit handlers run newest first. By the first chore a driver has loaded, so the janitor retires before it unloads. */
static void watch_process(void) {
    pthread_atfork(NULL, NULL, reset_in_child);
    if (atexit(retire) != 0)
        retire();
}

static void lock_janitor(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_process);
    pthread_mutex_lock(&janitor.lock);
}

void cleat_janitor_add(cleat_chore *chore) {
    lock_janitor();
    cleat_chore **link = link_to(chore);
    if (!*link) {
        chore->next = NULL;
        *link = chore;
    }
    if (!janitor.awake && !janitor.retired)
        janitor.awake = cleat_thread_start(do_rounds, NULL);
    pthread_mutex_unlock(&janitor.lock);
}

void cleat_janitor_remove(cleat_chore *chore) {
    lock_janitor();
    cleat_chore **link = link_to(chore);
    if (*link)
        *link = chore->next;
    pthread_mutex_unlock(&janitor.lock);
}
