/* Threads take equal shares of the keys, each with the segments that begin in it. A segment so long that it would leave
 * the others waiting is passed over, and then sorted by all of them together. */
#include "sort/segments/host_segments.h"

#include "base/arithmetic.h"
#include "base/threads.h"
#include "sort/host/host_sort.h"
#include "sort/segments/offsets.h"

enum {
    LEAST_SHARE_KEYS = 1 << 15, /* fewer do not repay waking a thread */
    SHARES_PER_THREAD = 16,
    LEAST_HUGE_KEYS = 1 << 18, /* fewer are not sorted much sooner by several threads */
    BATCH_SEGMENTS = 512
};

typedef struct batch_sort {
    char *keys;
    cleat_offsets offsets;
    cleat_sort_request request;
    cleat_isa isa;
    size_t first_key, share_keys;
    size_t huge_keys; /* at least `share_keys`, so that only a share's last segment can be huge */
} batch_sort;

static size_t offset_at(const batch_sort *sort, size_t index) {
    return (size_t)cleat_offset_at(&sort->offsets, index);
}

/* The first segment that begins in a share or after it. */
static size_t first_segment_of(const batch_sort *sort, size_t share) {
    size_t key = sort->first_key + share * sort->share_keys;
    size_t least = 0;
    for (size_t most = sort->offsets.segments; least < most;) {
        size_t middle = least + (most - least) / 2;
        if (offset_at(sort, middle) < key)
            least = middle + 1;
        else
            most = middle;
    }
    return least;
}

/* Whether the last of some segments is huge. */
static bool ends_huge(const batch_sort *sort, size_t first, size_t end) {
    return first < end && offset_at(sort, end) - offset_at(sort, end - 1) >= sort->huge_keys;
}

static void sort_share(void *context, size_t share) {
    const batch_sort *sort = context;
    size_t first = first_segment_of(sort, share), end = first_segment_of(sort, share + 1);
    end -= ends_huge(sort, first, end);
    for (; first < end; first += BATCH_SEGMENTS) {
        size_t bounds[BATCH_SEGMENTS + 1];
        size_t segments = cleat_min(BATCH_SEGMENTS, end - first);
        for (size_t i = 0; i <= segments; i++)
            bounds[i] = offset_at(sort, first + i);
        cleat_host_sort_each(sort->keys, bounds, segments, sort->request.type, sort->request.descending, sort->isa);
    }
}

static void sort_huge_end(const batch_sort *sort, size_t share, unsigned threads) {
    size_t end = first_segment_of(sort, share + 1);
    if (!ends_huge(sort, first_segment_of(sort, share), end))
        return;
    size_t begin = offset_at(sort, end - 1);
    cleat_host_sort(sort->keys + begin * cleat_type_size(sort->request.type), offset_at(sort, end) - begin,
                    sort->request.type, sort->request.descending, sort->isa, threads);
}

void cleat_host_sort_segments(void *keys, const void *offsets, cleat_segments_request request, unsigned threads) {
    batch_sort sort = {.keys = keys,
                       .offsets = {offsets, request.segments, request.offset_type},
                       .request = request.keys,
                       .isa = cleat_cpu_isa()};
    sort.first_key = offset_at(&sort, 0);
    size_t count = offset_at(&sort, request.segments) - sort.first_key;
    sort.share_keys = cleat_max(LEAST_SHARE_KEYS, count / threads / SHARES_PER_THREAD);
    sort.huge_keys = cleat_max(LEAST_HUGE_KEYS, count / threads / 4);
    size_t shares = cleat_divide_up(count, sort.share_keys);
    cleat_parallel_for(threads, shares, sort_share, &sort);
    for (size_t share = 0; share < shares && request.longest >= sort.huge_keys; share++)
        sort_huge_end(&sort, share, threads);
}
