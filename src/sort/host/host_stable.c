/* Deals with keys that are in order or reversed, and with very large payloads, and leaves the rest to mend.c and
 * radix.c. */
#include "sort/host/host_stable.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "sort/host/mend.h"
#include "sort/host/parts.h"
#include "sort/host/radix.h"

/* Larger payloads are not copied: they move once, along the cycles of the order. */
enum { COPIED_PAYLOAD_MAX_BYTES = 256 };

static stable_job job_of(size_t count, cleat_type type, size_t value_bytes, bool descending, cleat_isa isa,
                         unsigned threads) {
    size_t key_bytes = cleat_type_size(type);
    return (stable_job){.kernels = cleat_stable_kernels(key_bytes, isa),
                        .word_sort = cleat_wide_kernels(sizeof(uint32_t), isa),
                        .order = order_of(type, key_bytes, descending),
                        .count = count,
                        .key_bytes = key_bytes,
                        .value_bytes = value_bytes,
                        .threads = threads};
}

static key_trend trend_of(const stable_job *job, const void *keys) {
    return job->count < 2 ? TREND_NEVER_FALLS : job->kernels->trend(keys, job->count, &job->order);
}

static cleat_status out_of_memory(size_t count) {
    return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a stable sort of %zu keys, which takes a copy",
                      count);
}

cleat_status cleat_host_argsort(const void *keys, void *indices, size_t index_bytes, size_t count, cleat_type type,
                                bool descending, cleat_isa isa, unsigned threads) {
    stable_job job = job_of(count, type, index_bytes, descending, isa, threads);
    key_trend trend = trend_of(&job, keys);
    if (trend == TREND_NEVER_FALLS)
        write_places(indices, index_bytes, count, 0, 1);
    else if (trend == TREND_ALWAYS_FALLS)
        write_places(indices, index_bytes, count, count - 1, -1);
    else if (!cleat_mend_order(&job, (columns){(char *)keys, NULL}, indices) &&
             !cleat_radix_argsort(&job, keys, indices))
        return out_of_memory(count);
    return CLEAT_OK;
}

static inline __attribute__((always_inline)) void reverse_as(char *items, size_t count, size_t bytes) {
    for (size_t i = 0; i < count / 2; i++)
        swap_bytes(items + i * bytes, items + (count - 1 - i) * bytes, bytes);
}

/* Constant sizes make the swaps plain moves. */
static void reverse(char *items, size_t count, size_t bytes) {
    if (bytes == sizeof(uint32_t))
        reverse_as(items, count, sizeof(uint32_t));
    else if (bytes == sizeof(uint64_t))
        reverse_as(items, count, sizeof(uint64_t));
    else
        reverse_as(items, count, bytes);
}

static bool sort_records(const stable_job *job, columns records) {
    return cleat_mend_order(job, records, NULL) || cleat_radix_sort(job, records);
}

/* Brings payload `sources[i]` to each place i. `held` has room for one. */
static void follow_cycles(char *payloads, size_t bytes, uint64_t *sources, size_t count, char *held) {
    for (size_t first = 0; first < count; first++) {
        if (sources[first] == first)
            continue;
        memcpy(held, payloads + first * bytes, bytes);
        for (size_t hole = first, source; sources[hole] != hole; hole = source) {
            source = sources[hole];
            memcpy(payloads + hole * bytes, source == first ? held : payloads + source * bytes, bytes);
            sources[hole] = hole;
        }
    }
}

static bool sort_by_cycles(stable_job job, columns records) {
    size_t payload_bytes = job.value_bytes;
    size_t bytes = job.count * sizeof(uint64_t) + payload_bytes;
    uint64_t *sources = cleat_allocate_bulk(bytes);
    if (!sources)
        return false;
    job.value_bytes = sizeof *sources;
    write_places((char *)sources, sizeof *sources, job.count, 0, 1);
    bool sorted = sort_records(&job, (columns){records.keys, (char *)sources});
    if (sorted)
        follow_cycles(records.values, payload_bytes, sources, job.count, (char *)(sources + job.count));
    cleat_free_bulk(sources, bytes);
    return sorted;
}

cleat_status cleat_host_sort_by_key(void *keys, void *payloads, size_t payload_bytes, size_t count, cleat_type type,
                                    bool descending, cleat_isa isa, unsigned threads) {
    stable_job job = job_of(count, type, payload_bytes, descending, isa, threads);
    key_trend trend = trend_of(&job, keys);
    if (trend == TREND_ALWAYS_FALLS) {
        reverse(keys, count, job.key_bytes);
        reverse(payloads, count, payload_bytes);
    }
    if (trend != TREND_NONE)
        return CLEAT_OK;
    columns records = {keys, payloads};
    bool sorted = payload_bytes > COPIED_PAYLOAD_MAX_BYTES ? sort_by_cycles(job, records) : sort_records(&job, records);
    return sorted ? CLEAT_OK : out_of_memory(count);
}
