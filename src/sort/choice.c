#include "sort/choice.h"

#include <stdio.h>

#include "base/error.h"
#include "sort/model.h"

/* Below this no GPU repays its launches and transfers. */
enum { LEAST_GPU_KEYS = 1 << 17 };

/* The GPU to sort on, or NULL for the host, with the reason for either. */
static cleat_device *choose(cleat_engine *engine, const cleat_sort_job *job, const char **reason) {
    if (cleat_type_size(job->request.type) < 4) {
        *reason = "the host counts 8- and 16-bit keys sooner than they could be moved";
        return NULL;
    }
    if (job->request.count < LEAST_GPU_KEYS) {
        *reason = "too few keys to repay a GPU";
        return NULL;
    }
    double saving = cleat_sort_saving_ns(job, cleat_engine_threads(engine));
    cleat_device *device = NULL;
    if (saving <= 0)
        *reason = "the host's threads sort these keys sooner than they could be moved";
    else if (!cleat_engine_worth_waking(engine, (uint64_t)saving))
        *reason = "no GPU is awake, and the work so far would not repay looking for one";
    else if (cleat_engine_device(engine, &device) != CLEAT_OK || cleat_device_trust(device, job->self_test) != CLEAT_OK)
        *reason = cleat_last_error();
    else {
        *reason = "the GPU is faster at this size, transfers included";
        return device;
    }
    return NULL;
}

static cleat_status run_anywhere(cleat_engine *engine, const cleat_sort_job *job) {
    unsigned threads = cleat_engine_threads(engine);
    const char *reason;
    cleat_device *gpu = choose(engine, job, &reason);
    if (gpu && job->finish_monotonic && job->finish_monotonic(job->context)) {
        cleat_record_choice(NULL, "the keys were in order, or in reverse order");
        return CLEAT_OK;
    }
    cleat_record_choice(gpu, reason);
    if (gpu) {
        cleat_status status = job->on_device(job->context, gpu, threads);
        if (status == CLEAT_OK || status == CLEAT_ERROR_CALLBACK)
            return status;
        char failure[256];
        (void)snprintf(failure, sizeof failure, "the GPU could not take the keys: %s", cleat_last_error());
        cleat_record_choice(NULL, failure);
    }
    return job->on_host(job->context, threads);
}

cleat_status cleat_sort_run(cleat_engine *engine, const cleat_sort_job *job) {
    cleat_device *device;
    cleat_status status = cleat_require_engine(&engine, &device);
    if (status != CLEAT_OK)
        return status;
    if (job->request.count < 2) {
        cleat_record_choice(device, "fewer than two keys");
        return job->kind == CLEAT_SORT_INDICES && job->request.count ? job->on_host(job->context, 1) : CLEAT_OK;
    }
    if (cleat_engine_kind_of(engine) == CLEAT_ENGINE_AUTO)
        return run_anywhere(engine, job);
    cleat_record_choice(device, "it was asked for");
    unsigned threads = cleat_engine_threads(engine);
    return device ? job->on_device(job->context, device, threads) : job->on_host(job->context, threads);
}
