#include "pipeline.h"

#include <pthread.h>

typedef struct pipeline pipeline;

typedef struct worker {
    pipeline *line;
    size_t index;
    pthread_t thread;
    pthread_cond_t turn;
} worker;

struct pipeline {
    const pipeline_stages *stages;
    void *context;
    size_t threads;
    worker workers[MAX_WORKERS];

    pthread_mutex_t intake;
    size_t taken, started;
    bool exhausted;

    pthread_mutex_t outlet;
    size_t delivered;
    worker *waiting[MAX_WORKERS]; /* by ticket, so that a delivery wakes only the next in line */
};

static void *work(void *argument);

static void add_worker(pipeline *line) {
    worker *added = &line->workers[line->started];
    if (pthread_create(&added->thread, NULL, work, added) == 0)
        line->started++;
}

static bool take_piece(worker *self, size_t *ticket) {
    pipeline *line = self->line;
    pthread_mutex_lock(&line->intake);
    bool found = !line->exhausted && line->stages->take(line->context, self->index);
    line->exhausted = !found;
    *ticket = line->taken++;
    if (found && *ticket > 0 && line->started < line->threads)
        add_worker(line);
    pthread_mutex_unlock(&line->intake);
    return found;
}

static void deliver_piece(worker *self, size_t ticket) {
    pipeline *line = self->line;
    pthread_mutex_lock(&line->outlet);
    line->waiting[ticket % MAX_WORKERS] = self;
    while (line->delivered != ticket)
        pthread_cond_wait(&self->turn, &line->outlet);
    line->waiting[ticket % MAX_WORKERS] = NULL;

    line->stages->deliver(line->context, self->index);

    worker *next = line->waiting[++line->delivered % MAX_WORKERS];
    pthread_mutex_unlock(&line->outlet);
    if (next)
        pthread_cond_signal(&next->turn);
}

static void *work(void *argument) {
    worker *self = argument;
    size_t ticket = 0;
    while (take_piece(self, &ticket)) {
        self->line->stages->transform(self->line->context, self->index);
        deliver_piece(self, ticket);
    }
    return NULL;
}

void run_pipeline(const pipeline_stages *stages, void *context, size_t threads) {
    pipeline line = {
        .stages = stages,
        .context = context,
        .threads = threads < MAX_WORKERS ? threads : MAX_WORKERS,
        .intake = PTHREAD_MUTEX_INITIALIZER,
        .started = 1,
        .outlet = PTHREAD_MUTEX_INITIALIZER,
    };
    for (size_t i = 0; i < MAX_WORKERS; i++)
        line.workers[i] = (worker){.line = &line, .index = i, .turn = PTHREAD_COND_INITIALIZER};
    work(&line.workers[0]);
    for (size_t i = 1; i < line.started; i++)
        pthread_join(line.workers[i].thread, NULL);
}
