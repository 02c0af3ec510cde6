#include "sort/experience.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

/* One job that allocates, or is interrupted, must not turn the choice. */
static const double MOST_STEP = 1.2;
/* What is known of the place that was not chosen fades, so that it gets another try every hundred jobs or so. */
static const double KEPT_SHARE = 0.998;

/* Actual times over the model's, on the host and on the GPU, as logarithms. */
struct cleat_experience {
    _Atomic double errors[2];
};

static cleat_status create(cleat_device *device, void **state) {
    (void)device;
    *state = cleat_allocate_zeroed(CLEAT_SORT_SEGMENTS + 1, sizeof(cleat_experience));
    return *state ? CLEAT_OK : cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for the times of sorts");
}

cleat_experience *cleat_experience_of(cleat_device *gpu, cleat_sort_kind kind) {
    static const cleat_module MODULE = {create, free};
    void *state;
    return cleat_device_module(gpu, &MODULE, &state) == CLEAT_OK ? (cleat_experience *)state + kind : NULL;
}

cleat_sort_times cleat_experience_expect(const cleat_experience *known, cleat_sort_times model) {
    return (cleat_sort_times){model.host_ns * exp(known->errors[false]), model.gpu_ns * exp(known->errors[true])};
}

void cleat_experience_add(cleat_experience *known, cleat_sort_times model, bool on_gpu, double actual_ns) {
    double error = known->errors[on_gpu];
    double step = (log(actual_ns / (on_gpu ? model.gpu_ns : model.host_ns)) - error) / 4;
    known->errors[on_gpu] = error + fmax(-log(MOST_STEP), fmin(step, log(MOST_STEP)));
    known->errors[!on_gpu] = known->errors[!on_gpu] * KEPT_SHARE;
}
