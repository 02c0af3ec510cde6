/* What algorithms ask of an engine. */
#ifndef CLEAT_RUNTIME_ENGINE_H
#define CLEAT_RUNTIME_ENGINE_H

#include <cleat/engine.h>

#include "runtime/device.h"

typedef enum cleat_engine_kind { CLEAT_ENGINE_AUTO, CLEAT_ENGINE_HOST, CLEAT_ENGINE_DEVICE } cleat_engine_kind;

/* Replaces NULL with the default engine, which is opened on first use. The calls below take no NULL. */
cleat_status cleat_engine_resolve(cleat_engine **engine);

cleat_engine_kind cleat_engine_kind_of(const cleat_engine *engine);
unsigned cleat_engine_threads(const cleat_engine *engine);

/* For work that has no engine: CLEAT_THREADS, else what affinity and quota give. */
cleat_status cleat_default_threads(size_t *threads);

/* The engine's device. `auto` looks for a GPU on the first call, and remembers if there is none.
 * Fails for the host, and in the child of a fork, where a driver is unusable. */
cleat_status cleat_engine_device(cleat_engine *engine, cleat_device **device);

/* Rent or buy, for `auto`. A job that a warm GPU would finish `saving_ns` sooner than the host asks whether to use it.
 * Yes once cleat_engine_device costs nothing, or when the savings forgone so far, with this one, would have paid for
 * waking a GPU. */
bool cleat_engine_worth_waking(cleat_engine *engine, uint64_t saving_ns);

/* Sets cleat_last_engine and cleat_last_reason, and logs them. `device` is NULL for the host.
 * `reason` is copied; this is cheap enough for the smallest job. */
void cleat_record_choice(const cleat_device *device, const char *reason);

#endif
