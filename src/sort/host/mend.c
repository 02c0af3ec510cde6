/* Wherever a key ranks below the last one kept, both are set aside. That leaves keys in order, and takes at most twice
 * as many strays as it must. The strays are sorted, and merged with the stretches between the holes that they left. */
#include "sort/host/mend.h"

#include <string.h>

#include "base/memory.h"
#include "sort/host/parts.h"

enum {
    KEYS_PER_STRAY = 12,
    SPARE_STRAYS = 32,
    GLANCE_KEYS = 256,
    AHEAD = 8, /* strays or holes, for prefetching */
    PREFETCH_KEYS = 512,
    MAX_THREADS = 2 /* more would finish the radix sort sooner */
};

typedef struct hole {
    size_t first, end;
} hole;

typedef struct mending {
    const stable_job *job;
    columns from, to; /* `to` has no keys if only places are wanted */
    hole *holes;      /* they ascend, and no two adjoin */
    size_t hole_count, stray_count, written;
} mending;

static int64_t rank_at(const mending *work, size_t place) {
    return work->job->kernels->rank(work->from.keys, place, &work->job->order);
}

/* A function that only prefetches would be dropped as having no effect, unless it is inlined first. */
static inline __attribute__((always_inline)) void prefetch_record(const mending *work, size_t place) {
    __builtin_prefetch(work->from.keys + place * work->job->key_bytes);
    if (work->from.values)
        __builtin_prefetch(work->from.values + place * work->job->value_bytes);
}

static size_t most_strays(size_t count) {
    return count / KEYS_PER_STRAY + SPARE_STRAYS;
}

/* Looks at the first `count` keys, and gives up as soon as strays are too common. */
static bool find_holes(mending *work, size_t count) {
    work->hole_count = work->stray_count = 0;
    for (size_t next = 0;
         (next = work->job->kernels->find_fall(work->from.keys, next, count, &work->job->order)) < count;) {
        hole gap = {next, next};
        do {
            work->stray_count += 2;
            if (work->stray_count > most_strays(gap.end))
                return false;
            gap = (hole){gap.first - 1, gap.end + 1};
            if (work->hole_count && work->holes[work->hole_count - 1].end == gap.first)
                gap.first = work->holes[--work->hole_count].first;
        } while (gap.first && gap.end < count && rank_at(work, gap.end) < rank_at(work, gap.first - 1));
        work->holes[work->hole_count++] = gap;
        next = gap.end;
    }
    return true;
}

static void write_records(mending *work, size_t first, size_t count) {
    size_t key_bytes = work->job->key_bytes;
    size_t value_bytes = work->job->value_bytes;
    char *values = work->to.values + work->written * value_bytes;
    if (work->to.keys) {
        memcpy(work->to.keys + work->written * key_bytes, work->from.keys + first * key_bytes, count * key_bytes);
        memcpy(values, work->from.values + first * value_bytes, count * value_bytes);
    } else {
        write_places(values, value_bytes, count, first, 1);
    }
    work->written += count;
}

static bool precedes(const mending *work, size_t place, size_t other, int64_t other_rank) {
    int64_t rank = rank_at(work, place);
    return rank < other_rank || (rank == other_rank && place < other);
}

/* The first place from `first` up to `last` that does not precede `stray`, given that `last` does not. */
static size_t find_place(const mending *work, size_t first, size_t last, size_t stray) {
    int64_t rank = rank_at(work, stray);
    /* Many strays belong where they were, or next to the one before. */
    for (size_t middle = first; first < last; middle = first + (last - first) / 2) {
        if (precedes(work, middle, stray, rank))
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}

/* `strays` are their places, in sorted order. */
static void merge(mending *work, const uint64_t *strays) {
    const uint64_t *strays_end = strays + work->stray_count;
    for (size_t i = 0; i <= work->hole_count; i++) {
        size_t first = i ? work->holes[i - 1].end : 0;
        size_t end = i < work->hole_count ? work->holes[i].first : work->job->count;
        if (first == end)
            continue;
        /* The searches leap about, so the processor would not see that the keys are read in order. */
        for (size_t place = end + PREFETCH_KEYS - cleat_min(end - first, PREFETCH_KEYS);
             place < cleat_min(end + PREFETCH_KEYS, work->job->count); place += 64 / work->job->key_bytes)
            prefetch_record(work, place);
        int64_t last_rank = rank_at(work, end - 1);
        for (; strays < strays_end && precedes(work, *strays, end - 1, last_rank); strays++) {
            if (strays_end - strays > AHEAD)
                prefetch_record(work, strays[AHEAD]);
            size_t place = find_place(work, first, end - 1, *strays);
            write_records(work, first, place - first);
            write_records(work, *strays, 1);
            first = place;
        }
        write_records(work, first, end - first);
    }
    for (; strays < strays_end; strays++)
        write_records(work, *strays, 1);
}

/* `places` has room for the strays' places, and then for their keys. */
static bool sort_strays(const mending *work, uint64_t *places) {
    stable_job job = *work->job;
    job.count = 0;
    job.value_bytes = sizeof *places;
    char *keys = (char *)(places + work->stray_count);
    for (const hole *gap = work->holes; gap < work->holes + work->hole_count; gap++) {
        if (work->holes + work->hole_count - gap > AHEAD)
            prefetch_record(work, gap[AHEAD].first);
        memcpy(keys + job.count * job.key_bytes, work->from.keys + gap->first * job.key_bytes,
               (gap->end - gap->first) * job.key_bytes);
        for (size_t place = gap->first; place < gap->end; place++)
            places[job.count++] = place;
    }
    return job.count < 2 || cleat_radix_sort(&job, (columns){keys, (char *)places});
}

static bool merge_through_copy(mending *work, const uint64_t *strays) {
    size_t key_bytes = work->job->count * work->job->key_bytes;
    size_t value_bytes = work->job->count * work->job->value_bytes;
    char *copy = cleat_allocate_bulk(key_bytes + value_bytes);
    if (!copy)
        return false;
    work->to = (columns){copy, copy + key_bytes};
    merge(work, strays);
    memcpy(work->from.keys, work->to.keys, key_bytes);
    memcpy(work->from.values, work->to.values, value_bytes);
    cleat_free_bulk(copy, key_bytes + value_bytes);
    return true;
}

bool cleat_mend_order(const stable_job *job, columns records, void *places) {
    hole glanced[GLANCE_KEYS / KEYS_PER_STRAY + SPARE_STRAYS];
    mending work = {.job = job, .from = records, .to = {NULL, places}, .holes = glanced};
    if (job->count <= LEAF_MAX_KEYS || job->threads > MAX_THREADS || !find_holes(&work, GLANCE_KEYS))
        return false;
    /* A hole holds two strays or more. */
    size_t most = most_strays(job->count);
    size_t bytes = most / 2 * sizeof(hole) + most * (sizeof(uint64_t) + job->key_bytes);
    if (!(work.holes = cleat_allocate_bulk(bytes)))
        return false;
    uint64_t *strays = (uint64_t *)(work.holes + most / 2);
    bool mended = find_holes(&work, job->count) && sort_strays(&work, strays);
    if (mended && places)
        merge(&work, strays);
    else if (mended)
        mended = merge_through_copy(&work, strays);
    cleat_free_bulk(work.holes, bytes);
    return mended;
}
