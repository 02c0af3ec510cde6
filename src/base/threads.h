/* One pool of threads for the process. It starts on demand, is shared by all callers, and survives fork. */
#ifndef CLEAT_BASE_THREADS_H
#define CLEAT_BASE_THREADS_H

#include <stdbool.h>
#include <stddef.h>

enum { CLEAT_MAX_THREADS = 1024 };

/* Calls `work` on this thread as worker 0, and on up to `threads` - 1 pool threads as workers 1 and up; returns when
 * all have. Pool threads may join late or never, so workers must claim their work from shared state, and worker 0
 * must be able to do it all. Cannot fail. */
void cleat_parallel(unsigned threads, void (*work)(void *context, unsigned worker), void *context);

/* Calls `task` once for each index below `count`, on up to `threads` threads. */
void cleat_parallel_for(unsigned threads, size_t count, void (*task)(void *context, size_t index), void *context);

/* Starts a detached thread that takes no asynchronous signal. */
bool cleat_thread_start(void *(*run)(void *), void *argument);

#endif
