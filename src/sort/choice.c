#include "sort/choice.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/error.h"
#include "sort/experience.h"
#include "sort/self_test.h"

/* Below this no GPU repays its launches and transfers. */
enum { LEAST_GPU_KEYS = 1 << 14 };

typedef struct choice {
    cleat_device *gpu; /* NULL for the host */
    const char *reason;
    cleat_experience *known; /* NULL while no GPU is awake */
    cleat_sort_times model;
} choice;

static choice choose(cleat_engine *engine, const cleat_sort_job *job, unsigned threads) {
    static const char *const HOST_IS_FASTER = "the host's threads sort these keys sooner than they could be moved";
    choice made = {.model = cleat_sort_model(job, threads, NULL)};
    double saving_ns = made.model.host_ns - made.model.gpu_ns;
    if (!cleat_engine_worth_waking(engine, saving_ns > 0 ? (uint64_t)saving_ns : 0)) {
        made.reason = saving_ns > 0 ? CLEAT_GPU_IS_ASLEEP : HOST_IS_FASTER;
        return made;
    }
    cleat_device *gpu;
    if (cleat_engine_device(engine, &gpu) != CLEAT_OK ||
        !(made.known = cleat_experience_of(gpu, job->kind, job->request.count)))
        return (choice){.reason = cleat_last_error()};

    made.model = cleat_sort_model(job, threads, gpu);
    cleat_advice advice = cleat_experience_advise(made.known, made.model);
    if (advice.on_gpu && cleat_device_trust(gpu, cleat_sort_self_test(job)) != CLEAT_OK)
        return (choice){.reason = cleat_last_error()};
    made.gpu = advice.on_gpu ? gpu : NULL;
    made.reason = advice.is_trial ? "a job now and then checks that the other place is still the faster"
                  : advice.on_gpu ? CLEAT_GPU_IS_FASTER
                                  : HOST_IS_FASTER;
    return made;
}

static cleat_status run_anywhere(cleat_engine *engine, const cleat_sort_job *job, unsigned threads) {
    choice made = choose(engine, job, threads);
    if (made.gpu && job->finish_monotonic && job->finish_monotonic(job->context)) {
        cleat_record_choice(NULL, "the keys were in order, or in reverse order");
        return CLEAT_OK;
    }
    cleat_record_choice(made.gpu, made.reason);
    uint64_t start_ns = cleat_now_ns();
    cleat_status status =
        made.gpu ? job->on_device(job->context, made.gpu, threads) : job->on_host(job->context, threads);
    if (status == CLEAT_OK && made.known)
        cleat_experience_add(made.known, made.model, made.gpu, (double)(cleat_now_ns() - start_ns));
    if (!made.gpu || status == CLEAT_OK || status == CLEAT_ERROR_CALLBACK)
        return status;
    char failure[256];
    (void)snprintf(failure, sizeof failure, "the GPU could not take the keys: %s", cleat_last_error());
    cleat_record_choice(NULL, failure);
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
    unsigned threads = cleat_engine_threads(engine);
    if (cleat_engine_kind_of(engine) != CLEAT_ENGINE_AUTO)
        cleat_record_choice(device, "it was asked for");
    else if (cleat_type_size(job->request.type) < 4 && job->payload_bytes == 0)
        cleat_record_choice(NULL, "the host counts 8- and 16-bit keys sooner than they could be moved");
    else if (job->request.count < LEAST_GPU_KEYS)
        cleat_record_choice(NULL, "too few keys to repay a GPU");
    else
        return run_anywhere(engine, job, threads);
    return device ? job->on_device(job->context, device, threads) : job->on_host(job->context, threads);
}
