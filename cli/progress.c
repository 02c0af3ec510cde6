#include "progress.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "system.h"

enum { QUIET_SECONDS = 1, REDRAW_NANOSECONDS = 200000000 };

/* A thread of its own draws the line, so that it keeps moving through one long call into the library. */
static struct {
    pthread_mutex_t lock;
    const char *activity; /* NULL between stages */
    uint64_t total;
    _Atomic uint64_t done;
    double started;
    int columns_drawn;
} line = {.lock = PTHREAD_MUTEX_INITIALIZER};

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void draw(void) {
    char amount[32] = "";
    uint64_t done = atomic_load(&line.done);
    if (line.total)
        snprintf(amount, sizeof amount, " %.0f%%", done < line.total ? 100.0 * (double)done / (double)line.total : 100);
    else if (done)
        snprintf(amount, sizeof amount, " %" PRIu64 " MiB", done >> 20);
    char text[80];
    int columns =
        snprintf(text, sizeof text, "cleat: %s%s (%.0f s)", line.activity, amount, seconds_now() - line.started);
    if (columns > line.columns_drawn)
        line.columns_drawn = columns;
    fprintf(stderr, "\r%-*s", line.columns_drawn, text);
}

static void *keep_drawing(void *unused) {
    nanosleep(&(struct timespec){.tv_sec = QUIET_SECONDS}, NULL);
    for (;;) {
        pthread_mutex_lock(&line.lock);
        if (line.activity && !in_background())
            draw();
        pthread_mutex_unlock(&line.lock);
        nanosleep(&(struct timespec){.tv_nsec = REDRAW_NANOSECONDS}, NULL);
    }
    return unused;
}

static void start_drawing(void) {
    line.started = seconds_now();
    pthread_t thread;
    if (isatty(STDERR_FILENO) && pthread_create(&thread, NULL, keep_drawing, NULL) == 0)
        pthread_detach(thread);
}

void progress_begin(const char *activity, uint64_t total) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_drawing);
    pthread_mutex_lock(&line.lock);
    line.activity = activity;
    line.total = total;
    atomic_store(&line.done, 0);
    pthread_mutex_unlock(&line.lock);
}

void progress_advance(uint64_t amount) {
    atomic_fetch_add_explicit(&line.done, amount, memory_order_relaxed);
}

void progress_end(void) {
    pthread_mutex_lock(&line.lock);
    if (line.columns_drawn)
        fprintf(stderr, "\r%*s\r", line.columns_drawn, "");
    line.columns_drawn = 0;
    line.activity = NULL;
    pthread_mutex_unlock(&line.lock);
}
