#include "sort/device/schedule.h"

#include <math.h>

#include "base/arithmetic.h"
#include "sort/device/call.h"

enum {
    MAX_SEGMENTS = 4096,           /* bounds the memory for counters */
    LEAST_FIRST_BINS = 64,         /* with fewer, items queue for the same counter */
    MOST_EXTRA_BYTES = 58 << 20,   /* for lists and slack together */
    MOST_ESTIMATED_KEYS = 1 << 30, /* so that the cursor of a bin that overflows cannot wrap round */
    LEAST_STRIDE = 6,              /* a denser sample costs about as much as a count */
    MOST_STRIDE = 128
};

static size_t job_capacity(const cleat_sort_tuning *tuning) {
    return (size_t)tuning->tile.items * SORT_BLOCK_KEYS;
}

static size_t job_keys(const cleat_sort_tuning *tuning) {
    return job_capacity(tuning) * tuning->fill_percent / 100;
}

/* One bin is kept spare, and each of the others needs a sample. */
static size_t most_first_bins(const cleat_sort_tuning *tuning) {
    return cleat_min(tuning->bins - 1, job_capacity(tuning));
}

size_t cleat_sort_piece_keys(const cleat_sort_tuning *tuning) {
    uint64_t keys = (uint64_t)most_first_bins(tuning) * (tuning->bins - 3) * job_keys(tuning);
    uint64_t indexable = (uint64_t)1 << 31;
    return (size_t)(keys < indexable ? keys : indexable) / job_capacity(tuning) * job_capacity(tuning);
}

size_t cleat_sort_max_segments(const sort_call *call) {
    return cleat_min(MAX_SEGMENTS, (size_t)call->count / call->job_capacity);
}

static void choose_levels(const cleat_sort_tuning *tuning, sort_call *call) {
    size_t count = (size_t)call->count;
    /* Sampled bins vary in size, so a lone level aims for half a job, as long as it has the bins. */
    size_t bins = cleat_min(cleat_divide_up(count, call->job_capacity / 2) + 1, most_first_bins(tuning));
    call->levels = 1;
    if (count / bins > call->job_capacity / 8 * 7) {
        /* Even keys need two levels. More serve clustered keys, once merging those would cost more than launching. */
        size_t jobs = count / call->job_keys;
        call->levels = jobs < 4096 ? 2 : jobs < 16384 ? 3 : SORT_MAX_LEVELS;
        bins = (size_t)sqrt((double)jobs) * tuning->first_bins_percent / 100;
        /* The second level must be able to split a bin of half again its share. */
        bins = cleat_max(cleat_max(bins, LEAST_FIRST_BINS), jobs / tuning->bins * 3 / 2);
        bins = cleat_min(bins, most_first_bins(tuning));
    }
    call->first_bins = (sort_u32)bins;
    call->segment_keys = (sort_u32)cleat_max(call->job_capacity, count / MAX_SEGMENTS);
}

/* If one key in s is counted, the estimate of a bin of n keys deviates by the root of s * n. */
static sort_u32 choose_stride(const cleat_sort_tuning *tuning, const sort_call *call) {
    if (call->slack_keys == 0 || call->levels < 2)
        return 0;
    double deviation = (double)call->slack_keys / call->first_bins / fmax(tuning->estimate_deviations, 0.1);
    double stride = fmin(deviation * deviation * call->first_bins / (double)call->count, MOST_STRIDE);
    stride = fmin(stride, (double)call->count / (SORT_CLUMP_KEYS * SORT_BATCH_KEYS));
    return stride >= LEAST_STRIDE ? (sort_u32)stride : 0;
}

/* Those of one piece are far below 4 GiB. */
static sort_u32 list_bytes(size_t entries, size_t entry_bytes) {
    return (sort_u32)cleat_list_bytes(entries, entry_bytes);
}

static size_t lay_out_lists(const cleat_sort_tuning *tuning, sort_call *call) {
    size_t full_jobs = (size_t)call->count / call->job_capacity;
    size_t segments = cleat_sort_max_segments(call);
    size_t tiles = (size_t)call->count / ((size_t)tuning->partition.items * tuning->item_keys) + 2 * segments;
    /* A job starts at or after a bin of over half a job (4 for each full job), at a half job's border (2), within a
     * bin that was cut up (1), at either end of a segment, or in a room of the first level. */
    size_t jobs = 7 * (full_jobs + 1) + (size_t)2 * SORT_MAX_LEVELS * segments + tuning->bins;

    call->segments_bytes = list_bytes(segments, sizeof(sort_segment));
    call->tiles_bytes = list_bytes(tiles, sizeof(sort_tile));
    call->counters_bytes = list_bytes(cleat_max(segments, SORT_FIRST_COUNTER_STRIDE) * tuning->bins, sizeof(sort_u32));

    call->splitters_at = list_bytes(1, sizeof(sort_state));
    call->cells_at = call->splitters_at + list_bytes(tuning->bins, sizeof(sort_u64));
    call->rooms_at = call->cells_at + list_bytes(tuning->cells, sizeof(uint16_t));
    call->extents_at = call->rooms_at + list_bytes(tuning->bins, sizeof(sort_u32));
    call->jobs_at = call->extents_at + list_bytes(tiles, sizeof(sort_extent));
    call->merges_at = call->jobs_at + list_bytes(jobs, sizeof(sort_job));
    call->segments_at = call->merges_at + list_bytes(full_jobs, sizeof(sort_job));
    call->tiles_at = call->segments_at + 2 * call->segments_bytes;
    call->counters_at = call->tiles_at + 2 * call->tiles_bytes;
    return call->counters_at + 2 * (size_t)call->counters_bytes;
}

size_t cleat_sort_schedule(const cleat_sort_tuning *tuning, sort_call *call) {
    call->job_capacity = (sort_u32)job_capacity(tuning);
    call->job_keys = (sort_u32)job_keys(tuning);
    call->levels = 0;
    if (call->count <= call->job_capacity)
        return 0;
    choose_levels(tuning, call);
    call->first_tiles =
        (sort_u32)cleat_divide_up((size_t)call->count, (size_t)tuning->partition.items * tuning->item_keys);
    call->stride = choose_stride(tuning, call);
    return lay_out_lists(tuning, call);
}

size_t cleat_sort_slack_keys(const cleat_sort_tuning *tuning, size_t count, size_t key_bytes) {
    if (count < tuning->least_estimated_keys || count > MOST_ESTIMATED_KEYS)
        return 0;
    sort_call call = {.count = count};
    size_t spare_bytes = MOST_EXTRA_BYTES - cleat_min(cleat_sort_schedule(tuning, &call), MOST_EXTRA_BYTES);
    call.slack_keys = (sort_u32)cleat_min(count / 4, spare_bytes / key_bytes);
    return choose_stride(tuning, &call) ? call.slack_keys : 0;
}
