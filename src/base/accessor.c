#include "base/accessor.h"

#include <stdatomic.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/threads.h"

static int read_memory(void *memory, size_t offset, void *to, size_t bytes) {
    memcpy(to, (const char *)memory + offset, bytes);
    return 0;
}

static int write_memory(void *memory, size_t offset, const void *from, size_t bytes) {
    memcpy((char *)memory + offset, from, bytes);
    return 0;
}

static int enter_memory(void *memory) {
    (void)memory;
    return 0;
}

static void leave_memory(void *memory) {
    (void)memory;
}

cleat_accessor cleat_accessor_of(void *memory) {
    return (cleat_accessor){memory, read_memory, write_memory, enter_memory, leave_memory};
}

cleat_status cleat_accessor_read_range(const cleat_accessor *from, size_t offset, void *to, size_t bytes) {
    for (size_t done = 0; done < bytes; done += CLEAT_PIECE_BYTES)
        if (from->read(from->context, offset + done, (char *)to + done, cleat_min(bytes - done, CLEAT_PIECE_BYTES)) !=
            0)
            return cleat_fail(CLEAT_ERROR_CALLBACK, "the accessor's read failed at byte %zu", offset + done);
    return CLEAT_OK;
}

cleat_status cleat_accessor_write_range(const cleat_accessor *to, size_t offset, const void *from, size_t bytes) {
    for (size_t done = 0; done < bytes; done += CLEAT_PIECE_BYTES)
        if (to->write(to->context, offset + done, (const char *)from + done,
                      cleat_min(bytes - done, CLEAT_PIECE_BYTES)) != 0)
            return cleat_fail(CLEAT_ERROR_CALLBACK, "the accessor's write failed at byte %zu", offset + done);
    return CLEAT_OK;
}

typedef struct crew {
    const cleat_accessor *accessor;
    cleat_accessor_step step;
    void *context;
    atomic_bool finished, failed;
    cleat_failure failure; /* written by the thread that sets `failed` */
} crew;

static void take_steps(void *context, unsigned worker) {
    crew *all = context;
    const cleat_accessor *accessor = all->accessor;
    if (worker > 0 && (all->finished || accessor->enter(accessor->context) != 0))
        return;
    for (bool more = true; more && !all->failed;) {
        cleat_status status = all->step(all->context, &more);
        if (status != CLEAT_OK && !atomic_exchange(&all->failed, true))
            cleat_failure_save(&all->failure, status);
    }
    all->finished = true;
    if (worker > 0)
        accessor->leave(accessor->context);
}

unsigned cleat_accessor_threads(const cleat_accessor *accessor, size_t bytes, unsigned threads) {
    /* Waking a thread takes about as long as copying half a piece. */
    size_t repaid = accessor->enter && accessor->leave ? bytes / CLEAT_PIECE_BYTES : 1;
    if (repaid < threads)
        threads = (unsigned)repaid;
    return threads ? threads : 1;
}

cleat_status cleat_accessor_run(const cleat_accessor *accessor, unsigned threads, cleat_accessor_step step,
                                void *context) {
    crew all = {.accessor = accessor, .step = step, .context = context};
    cleat_parallel(threads, take_steps, &all);
    return cleat_failure_raise(&all.failure);
}

/* One of `to` and `from` is set. */
typedef struct bulk_copy {
    const cleat_accessor *accessor;
    char *to;
    const char *from;
    size_t bytes;
    atomic_size_t claimed;
} bulk_copy;

static cleat_status copy_piece(void *context, bool *more) {
    bulk_copy *copy = context;
    size_t offset = atomic_fetch_add(&copy->claimed, CLEAT_PIECE_BYTES);
    *more = offset < copy->bytes;
    if (!*more)
        return CLEAT_OK;
    size_t bytes = cleat_min(copy->bytes - offset, CLEAT_PIECE_BYTES);
    return copy->to ? cleat_accessor_read_range(copy->accessor, offset, copy->to + offset, bytes)
                    : cleat_accessor_write_range(copy->accessor, offset, copy->from + offset, bytes);
}

cleat_status cleat_accessor_read(const cleat_accessor *from, void *to, size_t bytes, unsigned threads) {
    threads = cleat_accessor_threads(from, bytes, threads);
    if (threads == 1)
        return cleat_accessor_read_range(from, 0, to, bytes);
    return cleat_accessor_run(from, threads, copy_piece, &(bulk_copy){.accessor = from, .to = to, .bytes = bytes});
}

cleat_status cleat_accessor_write(const cleat_accessor *to, const void *from, size_t bytes, unsigned threads) {
    threads = cleat_accessor_threads(to, bytes, threads);
    if (threads == 1)
        return cleat_accessor_write_range(to, 0, from, bytes);
    return cleat_accessor_run(to, threads, copy_piece, &(bulk_copy){.accessor = to, .from = from, .bytes = bytes});
}
