#include "sort/experience.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

enum { SIZE_CLASSES = 32 }; /* each spans a factor of 4 */

/* One job that allocates, or is interrupted, must not turn the choice. Nothing makes a job fast by accident. */
static const double MOST_RISE = 1.2;
/* The share of its time that a job puts by for trials, and the least that one is taken to cost. */
static const double TRIAL_SHARE = 0.02, LEAST_TRIAL_COST = 0.1;
/* A place that is expected to be so much slower gets no trials, unless the model is for it. */
static const double HOPELESS_RATIO = 2;

struct cleat_experience {
    _Atomic double errors[2]; /* actual times over the model's, on the host and on the GPU, as logarithms */
    _Atomic double credit;    /* in jobs' times */
};

static cleat_status create(cleat_device *device, void **state) {
    (void)device;
    *state = cleat_allocate_zeroed(CLEAT_SORT_SEGMENTS + 1, SIZE_CLASSES * sizeof(cleat_experience));
    return *state ? CLEAT_OK : cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for the times of sorts");
}

cleat_experience *cleat_experience_of(cleat_device *gpu, cleat_sort_kind kind, size_t count) {
    static const cleat_module MODULE = {create, free};
    void *state;
    if (cleat_device_module(gpu, &MODULE, &state) != CLEAT_OK)
        return NULL;
    cleat_experience(*table)[SIZE_CLASSES] = state;
    return &table[kind][__builtin_clzll(count | 1) / 2];
}

cleat_advice cleat_experience_advise(cleat_experience *known, cleat_sort_times model) {
    double host_ns = model.host_ns * exp(known->errors[false]), gpu_ns = model.gpu_ns * exp(known->errors[true]);
    bool on_gpu = gpu_ns < host_ns;
    double ratio = fmax(host_ns, gpu_ns) / fmin(host_ns, gpu_ns);
    if (ratio > HOPELESS_RATIO && on_gpu == (model.gpu_ns < model.host_ns))
        return (cleat_advice){on_gpu, false};
    bool is_trial = known->credit >= ratio - 1 + LEAST_TRIAL_COST;
    known->credit = is_trial ? 0 : known->credit + TRIAL_SHARE;
    return (cleat_advice){on_gpu != is_trial, is_trial};
}

void cleat_experience_add(cleat_experience *known, cleat_sort_times model, bool on_gpu, double actual_ns) {
    double error = known->errors[on_gpu];
    double surprise = log(fmax(actual_ns, 1) / (on_gpu ? model.gpu_ns : model.host_ns)) - error;
    known->errors[on_gpu] = error + (surprise < 0 ? surprise / 2 : fmin(surprise / 4, log(MOST_RISE)));
}
