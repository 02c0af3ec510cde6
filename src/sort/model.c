#include "sort/model.h"

#include "base/cpu.h"
#include "runtime/cost.h"

/* The model's constants are measured on the machines of docs/performance.md. */
static const double HOST_NS_PER_BYTE_AND_HALVING[] = {[CLEAT_ISA_PORTABLE] = 0.2,
                                                      [CLEAT_ISA_NEON] =
                                                          0.13, /* not measured: twice AVX2's, for half the lanes */
                                                      [CLEAT_ISA_AVX2] = 0.065,
                                                      [CLEAT_ISA_AVX512] = 0.055};
static const double FRESH_PAGES_NS_PER_BYTE = 0.1;
static const double GPU_NS_PER_BYTE = 0.005;
static const double GPU_FIXED_NS = 150e3;

cleat_sort_times cleat_sort_model(const cleat_sort_job *job, unsigned threads, const cleat_device *device) {
    (void)device;
    double count = (double)job->request.count;
    double bytes = count * (double)(cleat_type_size(job->request.type) + job->payload_bytes);
    double speed_up = cleat_speed_up(fmin(threads, fmax(1, bytes / CLEAT_PIECE_BYTES)));
    double copy = cleat_copy_ns_per_byte(speed_up);
    double halvings = log2(fmax(2, count / fmax(1, (double)job->segments)));
    double host = HOST_NS_PER_BYTE_AND_HALVING[cleat_cpu_isa()] * halvings / speed_up;
    double gpu = 2 * cleat_transfer_ns_per_byte(speed_up) + GPU_NS_PER_BYTE;
    return (cleat_sort_times){bytes * (host + (job->movable ? 2 * copy + FRESH_PAGES_NS_PER_BYTE : 0)),
                              bytes * gpu + GPU_FIXED_NS};
}
