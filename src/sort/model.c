/* The constants are fitted to sorts of 2^14 to 2^28 keys, with 1 to 16 threads, on the H200 machine of
 * docs/performance.md. `./dev bench sort auto family few` shows how well they choose. */
#include "sort/model.h"

#include "base/cpu.h"
#include "runtime/cost.h"
#include "sort/pieces/room.h"

#define MIB 1048576.0

/* NEON's is not measured: it is twice AVX2's, for half the lanes. */
static const double NS_PER_BYTE_AND_HALVING[] = {
    [CLEAT_ISA_PORTABLE] = 0.2, [CLEAT_ISA_NEON] = 0.104, [CLEAT_ISA_AVX2] = 0.052, [CLEAT_ISA_AVX512] = 0.042};
/* A short segment takes as long for each key as one of 2^7.5 keys would. */
static const double LEAST_HALVINGS = 7.5;

/* A stable sort slows as it leaves each cache, up to the rate of main memory. */
static const double STABLE_NS_PER_BYTE_AND_HALVING = 0.25, STABLE_FREE_HALVINGS = 11.5, STABLE_MOST_NS_PER_BYTE = 2.2;

/* A small copy stays in the cache, and in pages that the allocator has had before. */
static const double SMALL_COPY_BYTES = 2 * MIB, SMALL_COPY_NS_PER_BYTE = 0.04, FRESH_PAGES_NS_PER_BYTE = 0.15;

static const double COPIED_BYTES_PER_THREAD = 8 * MIB;
static const double GPU_NS_PER_BYTE = 0.005;

static const struct {
    double host_bytes_per_thread; /* with fewer, another thread gains nothing */
    double gpu_fixed_ns[2];       /* launches and waits, for keys of up to 4 bytes and of 8 */
} KINDS[] = {[CLEAT_SORT_KEYS] = {MIB, {55e3, 55e3}},
             [CLEAT_SORT_PAIRS] = {2 * MIB, {120e3, 220e3}},
             [CLEAT_SORT_INDICES] = {2 * MIB, {150e3, 280e3}},
             [CLEAT_SORT_SEGMENTS] = {MIB / 2, {60e3, 80e3}}};

static double speed_up_for(double bytes, double bytes_per_thread, unsigned threads) {
    return cleat_speed_up(fmin(threads, 1 + bytes / bytes_per_thread));
}

static double host_ns_per_byte(const cleat_sort_job *job) {
    double halvings = log2((double)job->request.count / fmax(1, (double)job->segments));
    if (job->payload_bytes == 0)
        return NS_PER_BYTE_AND_HALVING[cleat_cpu_isa()] * fmax(halvings, LEAST_HALVINGS);
    return fmin(STABLE_NS_PER_BYTE_AND_HALVING * fmax(halvings - STABLE_FREE_HALVINGS, 1), STABLE_MOST_NS_PER_BYTE);
}

/* Out of the accessors and back. */
static double copy_ns(double bytes, unsigned threads) {
    double speed_up = speed_up_for(bytes, COPIED_BYTES_PER_THREAD, threads);
    return bytes * (bytes < SMALL_COPY_BYTES
                        ? SMALL_COPY_NS_PER_BYTE
                        : 2 * cleat_copy_ns_per_byte(speed_up) + FRESH_PAGES_NS_PER_BYTE / speed_up);
}

static double transfer_ns(double bytes, unsigned threads) {
    return bytes * cleat_transfer_ns_per_byte(cleat_speed_up(fmin(threads, fmax(1, bytes / COPIED_BYTES_PER_THREAD))));
}

/* To the GPU and back, for `count` of the job's keys. */
static double trip_ns(const cleat_sort_job *job, cleat_sort_kind kind, size_t count, unsigned threads) {
    size_t key_bytes = cleat_type_size(job->request.type);
    double keys = (double)count * (double)key_bytes, payloads = (double)count * (double)job->payload_bytes;
    double ways = kind == CLEAT_SORT_INDICES ? 1 : 2;
    return KINDS[kind].gpu_fixed_ns[key_bytes == sizeof(uint64_t)] + (keys + payloads) * GPU_NS_PER_BYTE +
           ways * (transfer_ns(keys, threads) + transfer_ns(payloads, threads)) +
           transfer_ns((double)job->segments * sizeof(uint32_t), threads);
}

cleat_sort_times cleat_sort_model(const cleat_sort_job *job, unsigned threads, const cleat_device *gpu) {
    size_t count = job->request.count, key_bytes = cleat_type_size(job->request.type);
    double keys = (double)count * (double)key_bytes, payloads = (double)count * (double)job->payload_bytes;
    /* The rest of a long payload is moved once, where its first bytes would be in every pass. */
    double sorted = keys + fmin(payloads, (double)count * sizeof(uint64_t));

    double host_ns =
        sorted * host_ns_per_byte(job) / speed_up_for(sorted, KINDS[job->kind].host_bytes_per_thread, threads);
    host_ns += copy_ns(keys + payloads - sorted, threads) + (job->movable ? copy_ns(keys + payloads, threads) : 0);

    if (!gpu || job->kind == CLEAT_SORT_SEGMENTS || cleat_device_may_hold(gpu, count, key_bytes, job->payload_bytes))
        return (cleat_sort_times){host_ns, trip_ns(job, job->kind, count, threads)};
    size_t piece = cleat_piece_size_for(gpu, count, key_bytes, job->payload_bytes).keys;
    double piece_ns = trip_ns(job, job->payload_bytes ? CLEAT_SORT_PAIRS : CLEAT_SORT_KEYS, piece, threads);
    return (cleat_sort_times){host_ns, 2 * piece_ns * (double)count / (double)piece};
}
