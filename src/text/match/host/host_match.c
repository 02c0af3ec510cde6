/* Threads claim chunks in order, and leave their hits in a ring of slots. The calling thread empties the ring in order,
 * and scans too when the next slot is not ready. A full ring holds the others back, which bounds memory. */
#include "text/match/host/host_match.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"

enum { SLOTS_PER_THREAD = 8, LEAST_CHUNKS_PER_THREAD = 2 };

typedef struct cleat_chunk_slot {
    cleat_hit_list list;
    bool is_ready;
} slot;

typedef struct ring {
    cleat_scanner *scanner;
    const cleat_window *window;
    cleat_results *results;
    cleat_border border;
    bool first_in_line;
    size_t chunk_bytes, chunk_count;
    slot *slots;
    size_t slot_count;

    pthread_mutex_t lock;
    pthread_cond_t filled, emptied;
    size_t claimed, delivered;
    bool is_over;
    cleat_failure failure;
} ring;

static size_t start_of(const ring *work, size_t index) {
    return work->window->from + index * work->chunk_bytes;
}

/* These two are called with the lock held, and work without it. */

static void scan_next(ring *work) {
    size_t index = work->claimed++;
    slot *into = &work->slots[index % work->slot_count];
    cleat_hit_list list = into->list;
    pthread_mutex_unlock(&work->lock);

    const cleat_window *window = work->window;
    size_t start = start_of(work, index);
    cleat_chunk chunk = {window->text + start, cleat_min(window->to - start, work->chunk_bytes), window->bytes - start,
                         start == 0};
    cleat_status status = cleat_scanner_run(work->scanner, &chunk, work->border, work->first_in_line, &list);

    pthread_mutex_lock(&work->lock);
    *into = (slot){list, true};
    if (status != CLEAT_OK && !work->is_over) {
        cleat_failure_save(&work->failure, status);
        work->is_over = true;
    }
    pthread_cond_signal(&work->filled);
}

static void deliver_next(ring *work, slot *from) {
    size_t start = start_of(work, work->delivered);
    pthread_mutex_unlock(&work->lock);
    cleat_results_take_hits(work->results, work->window, start, from->list.hits, from->list.count);
    pthread_mutex_lock(&work->lock);
    from->is_ready = false;
    work->delivered++;
    work->is_over |= work->results->stopped || work->delivered == work->chunk_count;
    pthread_cond_signal(&work->emptied);
}

static void take_part(void *context, unsigned worker) {
    ring *work = context;
    pthread_mutex_lock(&work->lock);
    while (!work->is_over && (worker == 0 || work->claimed < work->chunk_count)) {
        slot *oldest = &work->slots[work->delivered % work->slot_count];
        if (worker == 0 && oldest->is_ready)
            deliver_next(work, oldest);
        else if (work->claimed < cleat_min(work->chunk_count, work->delivered + work->slot_count))
            scan_next(work);
        else
            pthread_cond_wait(worker == 0 ? &work->filled : &work->emptied, &work->lock);
    }
    pthread_cond_broadcast(&work->emptied);
    pthread_mutex_unlock(&work->lock);
}

static cleat_status reserve_slots(cleat_host_workspace *workspace, size_t count) {
    if (workspace->slot_count < count) {
        cleat_host_workspace_destroy(workspace);
        workspace->slots = cleat_allocate_zeroed(count, sizeof(slot));
        workspace->slot_count = workspace->slots ? count : 0;
        if (!workspace->slots)
            return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a search");
    }
    for (size_t i = 0; i < count; i++)
        workspace->slots[i].is_ready = false;
    return CLEAT_OK;
}

cleat_status cleat_host_match(cleat_scanner *scanner, const cleat_window *window, unsigned threads,
                              cleat_host_workspace *workspace, cleat_results *results) {
    size_t chunk_bytes = cleat_scanner_chunk_bytes(scanner);
    size_t chunk_count = cleat_divide_up(window->to - window->from, chunk_bytes);
    threads = (unsigned)cleat_min(threads, chunk_count / LEAST_CHUNKS_PER_THREAD);
    size_t slot_count = threads > 1 ? (size_t)threads * SLOTS_PER_THREAD : 1;
    cleat_status status = reserve_slots(workspace, slot_count);
    if (status != CLEAT_OK || chunk_count == 0)
        return status;
    ring work = {.scanner = scanner,
                 .window = window,
                 .results = results,
                 .border = results->border,
                 .first_in_line = results->mode == CLEAT_MATCH_FIRST_IN_LINE,
                 .chunk_bytes = chunk_bytes,
                 .chunk_count = chunk_count,
                 .slots = workspace->slots,
                 .slot_count = slot_count,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .filled = PTHREAD_COND_INITIALIZER,
                 .emptied = PTHREAD_COND_INITIALIZER};
    cleat_parallel(threads, take_part, &work);
    pthread_cond_destroy(&work.filled);
    pthread_cond_destroy(&work.emptied);
    pthread_mutex_destroy(&work.lock);
    return cleat_failure_raise(&work.failure);
}

void cleat_host_workspace_destroy(cleat_host_workspace *workspace) {
    for (size_t i = 0; i < workspace->slot_count; i++)
        free(workspace->slots[i].list.hits);
    free(workspace->slots);
}
