#include "runtime/engine.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "base/cpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"
#include "runtime/drivers/selector.h"
#include "runtime/fork_guard.h"
#include "runtime/pool.h"

enum { LIMIT_COUNT = CLEAT_LIMIT_PINNED_BYTES + 1 };

/* Loading a GPU's driver, creating a context, and loading cached programs. */
static const uint64_t WAKING_NS = 400000000;
static const size_t DEFAULT_PINNED_BYTES = (size_t)1 << 30;

struct cleat_engine {
    cleat_engine_kind kind;
    size_t defaults[LIMIT_COUNT];
    atomic_size_t limits[LIMIT_COUNT];
    _Atomic(cleat_device *) device;

    pthread_mutex_t lock; /* held to wake `auto`, and to pass limits on to the pools */
    atomic_uint_least64_t forgone_ns;
    atomic_bool has_no_gpu;
    cleat_failure why_no_gpu; /* fixed once `has_no_gpu` is set */
};

/* Never closed, since by exit a driver may be gone. */
static _Atomic(cleat_engine *) default_engine;

cleat_status cleat_default_threads(size_t *threads) {
    const char *text = getenv("CLEAT_THREADS");
    if (!text || !*text) {
        *threads = cleat_cpu_count();
        return CLEAT_OK;
    }
    *threads = text[strspn(text, "0123456789")] ? 0 : strtoul(text, NULL, 10);
    if (*threads == 0)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "CLEAT_THREADS is \"%s\"; it must be a whole number, 1 or more", text);
    return CLEAT_OK;
}

static void store_limit(cleat_engine *engine, cleat_limit limit, size_t value) {
    value = value ? value : engine->defaults[limit];
    engine->limits[limit] = limit == CLEAT_LIMIT_THREADS && value > CLEAT_MAX_THREADS ? CLEAT_MAX_THREADS : value;
}

static void limit_pools(const cleat_engine *engine, const cleat_device *device) {
    cleat_pool_set_limit(device->memory, engine->limits[CLEAT_LIMIT_DEVICE_BYTES]);
    cleat_pool_set_limit(device->pinned, engine->limits[CLEAT_LIMIT_PINNED_BYTES]);
}

static cleat_status attach_device(cleat_engine *engine, cl_device_id id, cl_command_queue wrapped) {
    cleat_device *device;
    cleat_status status = cleat_driver_claim();
    if (status == CLEAT_OK)
        status = cleat_device_open(id, wrapped, &device);
    if (status == CLEAT_OK) {
        limit_pools(engine, device);
        engine->device = device;
    }
    return status;
}

static cleat_status create_engine(cleat_engine_kind kind, cl_device_id id, cl_command_queue wrapped,
                                  cleat_engine **engine) {
    size_t threads;
    cleat_status status = cleat_default_threads(&threads);
    if (status != CLEAT_OK)
        return status;
    cleat_engine *fresh = cleat_allocate_zeroed(1, sizeof *fresh);
    if (!fresh)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for an engine");
    fresh->kind = kind;
    pthread_mutex_init(&fresh->lock, NULL);
    fresh->defaults[CLEAT_LIMIT_THREADS] = threads;
    fresh->defaults[CLEAT_LIMIT_DEVICE_BYTES] = SIZE_MAX;
    fresh->defaults[CLEAT_LIMIT_PINNED_BYTES] = DEFAULT_PINNED_BYTES;
    for (int limit = 0; limit < LIMIT_COUNT; limit++)
        store_limit(fresh, (cleat_limit)limit, 0);

    if (kind == CLEAT_ENGINE_DEVICE)
        status = attach_device(fresh, id, wrapped);
    if (status == CLEAT_OK)
        *engine = fresh;
    else
        cleat_engine_close(fresh);
    return status;
}

static cleat_status parse_selector(const char *selector, cleat_engine_kind *kind, cl_device_id *id) {
    *id = NULL;
    *kind = strcasecmp(selector, "auto") == 0 ? CLEAT_ENGINE_AUTO : CLEAT_ENGINE_HOST;
    /* These need no driver, so they work after a fork too. */
    if (*kind == CLEAT_ENGINE_AUTO || cleat_selects_host(selector))
        return CLEAT_OK;
    *kind = CLEAT_ENGINE_DEVICE;
    cleat_status status = cleat_driver_claim();
    return status == CLEAT_OK ? cleat_select_device(selector, id) : status;
}

cleat_status cleat_engine_open(const char *selector, cleat_engine **engine) {
    if (!engine)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "engine is NULL, so there is nowhere to put the result");
    *engine = NULL;
    const char *variable = selector ? NULL : getenv("CLEAT_DEVICE");
    if (!selector)
        selector = variable && *variable ? variable : "auto";

    cleat_engine_kind kind;
    cl_device_id id;
    cleat_status status = parse_selector(selector, &kind, &id);
    if (status != CLEAT_OK && variable)
        cleat_set_error(cleat_last_driver_error(), "CLEAT_DEVICE: %s", cleat_last_error());
    return status == CLEAT_OK ? create_engine(kind, id, NULL, engine) : status;
}

cleat_status cleat_engine_wrap(cl_command_queue queue, cleat_engine **engine) {
    if (!engine)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "engine is NULL, so there is nowhere to put the result");
    *engine = NULL;
    if (!queue)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "queue is NULL");
    return create_engine(CLEAT_ENGINE_DEVICE, NULL, queue, engine);
}

void cleat_engine_close(cleat_engine *engine) {
    if (!engine)
        return;
    if (!cleat_driver_is_orphaned()) {
        cleat_device_close(engine->device);
        pthread_mutex_destroy(&engine->lock);
    }
    free(engine);
}

/* Threads that race each open an engine, and all but one close theirs: a lock could be left held by a fork. */
static cleat_status open_default(cleat_engine **engine) {
    cleat_status status = cleat_engine_open(NULL, engine);
    cleat_engine *winner = NULL;
    if (status == CLEAT_OK && !atomic_compare_exchange_strong(&default_engine, &winner, *engine)) {
        cleat_engine_close(*engine);
        *engine = winner;
    }
    return status;
}

cleat_status cleat_engine_resolve(cleat_engine **engine) {
    if (!*engine)
        *engine = default_engine;
    return *engine ? CLEAT_OK : open_default(engine);
}

cleat_engine_kind cleat_engine_kind_of(const cleat_engine *engine) {
    return engine->kind;
}

unsigned cleat_engine_threads(const cleat_engine *engine) {
    return (unsigned)engine->limits[CLEAT_LIMIT_THREADS];
}

const char *cleat_engine_name(cleat_engine *engine) {
    if (cleat_engine_resolve(&engine) != CLEAT_OK)
        return "";
    if (engine->kind != CLEAT_ENGINE_DEVICE)
        return engine->kind == CLEAT_ENGINE_AUTO ? "auto" : "host";
    const cleat_device *device = engine->device;
    return device->traits.name;
}

static cleat_status wake(cleat_engine *engine) {
    if (engine->device)
        return CLEAT_OK;
    if (engine->has_no_gpu)
        return cleat_failure_raise(&engine->why_no_gpu);
    /* Other threads' small jobs stay on the host meanwhile. And a GPU that is there but will not open, being full
     * perhaps, is tried again only once that has been paid for anew. */
    engine->forgone_ns = 0;
    uint64_t start_ns = cleat_now_ns();
    cl_device_id id;
    cleat_status status = cleat_select_device("gpu", &id);
    if (status == CLEAT_OK)
        status = attach_device(engine, id, NULL);
    if (status == CLEAT_ERROR_NO_DEVICE) {
        cleat_failure_save(&engine->why_no_gpu, status);
        engine->has_no_gpu = true;
    }
    cleat_log("auto looked for a GPU for %.1f ms: %s", (double)(cleat_now_ns() - start_ns) / 1e6,
              status == CLEAT_OK ? "found one" : cleat_last_error());
    return status;
}

static cleat_status find_device(cleat_engine *engine, cleat_device **device) {
    if (engine->kind == CLEAT_ENGINE_HOST)
        return cleat_fail(CLEAT_ERROR_UNSUPPORTED, "the host engine has no OpenCL device; open or wrap one");
    cleat_status status = cleat_driver_claim();
    if (status == CLEAT_OK && !engine->device) {
        pthread_mutex_lock(&engine->lock);
        status = wake(engine);
        pthread_mutex_unlock(&engine->lock);
    }
    *device = status == CLEAT_OK ? engine->device : NULL;
    return status;
}

cleat_status cleat_engine_device(cleat_engine *engine, cleat_device **device) {
    cleat_status status = find_device(engine, device);
    if (status != CLEAT_OK || !(*device)->traits.predates_1_2)
        return status;
    const char *name = (*device)->traits.name;
    *device = NULL;
    return cleat_fail(CLEAT_ERROR_UNSUPPORTED, "%s lacks OpenCL 1.2; install a newer driver, or choose another device",
                      name);
}

bool cleat_engine_worth_waking(cleat_engine *engine, uint64_t saving_ns) {
    if (engine->kind == CLEAT_ENGINE_HOST || engine->has_no_gpu || cleat_driver_is_orphaned())
        return false;
    if (engine->device || saving_ns >= WAKING_NS)
        return true;
    return atomic_fetch_add(&engine->forgone_ns, saving_ns) + saving_ns >= WAKING_NS;
}

cleat_status cleat_engine_queue(cleat_engine *engine, cl_command_queue *queue) {
    if (!queue)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "queue is NULL, so there is nowhere to put the result");
    cleat_device *device = NULL;
    cleat_status status = cleat_engine_resolve(&engine);
    if (status == CLEAT_OK)
        status = find_device(engine, &device); /* the caller may have uses for an old one */
    *queue = device ? device->queue : NULL;
    return status;
}

static cleat_status resolve_limit(cleat_engine **engine, cleat_limit limit) {
    if ((unsigned)limit >= LIMIT_COUNT)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%d is not a cleat_limit", (int)limit);
    return cleat_engine_resolve(engine);
}

cleat_status cleat_engine_set_limit(cleat_engine *engine, cleat_limit limit, size_t value) {
    cleat_status status = resolve_limit(&engine, limit);
    if (status != CLEAT_OK)
        return status;
    store_limit(engine, limit, value);
    if (limit != CLEAT_LIMIT_THREADS && !cleat_driver_is_orphaned()) {
        pthread_mutex_lock(&engine->lock);
        if (engine->device)
            limit_pools(engine, engine->device);
        pthread_mutex_unlock(&engine->lock);
    }
    return CLEAT_OK;
}

cleat_status cleat_engine_get_limit(cleat_engine *engine, cleat_limit limit, size_t *value) {
    if (!value)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "value is NULL, so there is nowhere to put the result");
    cleat_status status = resolve_limit(&engine, limit);
    if (status == CLEAT_OK)
        *value = engine->limits[limit];
    return status;
}
