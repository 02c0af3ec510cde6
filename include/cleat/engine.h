/* An engine is a place where work runs: the host, one device, or `auto`, which chooses for each call.
 * Engines are safe to share between threads. Wherever a call takes one, NULL is the shared default engine. */
#ifndef CLEAT_ENGINE_H
#define CLEAT_ENGINE_H

#include <cleat/status.h>

typedef struct cleat_engine cleat_engine;

/* `selector` is "auto", "host" (or "cpu"), "gpu", "opencl-cpu", "opencl" (a GPU, else any device), an index from
 * cleat_device_at, or part of a device's name in any letter case. NULL means CLEAT_DEVICE, else "auto".
 * "auto" and "host" load no driver here. A named device is strict: its work never moves to the host. */
CLEAT_API cleat_status cleat_engine_open(const char *selector, cleat_engine **engine);

/* An engine on the caller's own queue, in order or not. It holds a reference to the queue until it is closed. */
CLEAT_API cleat_status cleat_engine_wrap(cl_command_queue queue, cleat_engine **engine);

/* No call may be running on the engine. Work already enqueued still completes, and is not waited for.
 * NULL is ignored. */
CLEAT_API void cleat_engine_close(cleat_engine *engine);

/* "auto", "host" or the device's name; valid while the engine is open. "" if the default engine cannot be opened. */
CLEAT_API const char *cleat_engine_name(cleat_engine *engine);

/* The queue on which the engine runs work on buffers, which must belong to that queue's context.
 * The engine keeps the reference. `auto` wakes its GPU for this, and fails if it has none. */
CLEAT_API cleat_status cleat_engine_queue(cleat_engine *engine, cl_command_queue *queue);

/* Later releases may add values. */
typedef enum cleat_limit {
    CLEAT_LIMIT_THREADS,      /* host threads for one call. Default: CLEAT_THREADS, else what affinity and quota give */
    CLEAT_LIMIT_DEVICE_BYTES, /* device memory that the engine holds at once. Default: no cap */
    CLEAT_LIMIT_PINNED_BYTES  /* pinned host memory that the engine holds at once. Default: 1 GiB */
} cleat_limit;

/* Applies to later calls. A value of 0 restores the default. */
CLEAT_API cleat_status cleat_engine_set_limit(cleat_engine *engine, cleat_limit limit, size_t value);
CLEAT_API cleat_status cleat_engine_get_limit(cleat_engine *engine, cleat_limit limit, size_t *value);

/* Where this thread's latest job ran ("host" or a device's name), and why there. Both are "" before the first job,
 * and valid until the thread next calls Cleat. */
CLEAT_API const char *cleat_last_engine(void);
CLEAT_API const char *cleat_last_reason(void);

#endif
