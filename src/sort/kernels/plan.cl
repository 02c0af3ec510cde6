/* Between counting and scattering, a group takes each segment, turns its counts into cursors, and decides what
 * becomes of each bin:
 *   - neighbouring small bins share a job for finish_jobs, and any other that fits has one to itself;
 *   - a large bin is a segment of the next level;
 *   - one that is not worth a level, or has none left, is cut into jobs, which merge_jobs joins unless its keys are
 *     all equal. */

typedef struct plan_space {
    uint starts[ITEM_BINS * GROUP_ITEMS + 1];
    uint first_job;
    group_space group;
} plan_space;

INLINE extent counted_extent(local group_space *group, global uchar *work, sort_call call, sort_segment segment) {
    uint share = share_of(work, call);
    uint end = segment.first_tile + tiles_of(segment.begin, segment.count);
    extent range = EMPTY_EXTENT;
    for (uint index = (segment.first_tile / share + ITEM) * share; index < end; index += share * GROUP_ITEMS) {
        sort_extent stretch = LIST(sort_extent, extents)[max(index, segment.first_tile)];
        range = widen(range, (key)stretch.low, (key)stretch.high);
    }
    return group_extent(group, range);
}

INLINE void make_cursors(local plan_space *space, global uchar *work, sort_call call, sort_segment segment,
                         uint index) {
    uint first = ITEM * ITEM_BINS;
    uint total = 0;
    for (uint bin = first; bin < min(first + ITEM_BINS, segment.bins); bin++)
        total += *counter_of(work, call, call.level, index, bin);
    uint start = segment.begin + group_scan(&space->group.scan, total);
    for (uint bin = first; bin < min(first + ITEM_BINS, segment.bins); bin++) {
        uint count = *counter_of(work, call, call.level, index, bin);
        space->starts[bin] = *counter_of(work, call, call.level, index, bin) = start;
        start += count;
    }
    if (ITEM == 0)
        space->starts[segment.bins] = segment.begin + segment.count;
    local_barrier();
}

/* Small bins that start in the same half job's worth of places cannot overfill a job. */
INLINE bool joins_previous(local const uint *starts, uint bin, uint capacity) {
    uint window = capacity / 2;
    return bin > 0 && starts[bin] - starts[bin - 1] <= window && starts[bin + 1] - starts[bin] <= window &&
           (starts[bin] ^ starts[bin - 1]) < window;
}

INLINE key bin_start(global uchar *work, sort_call call, binning map, uint bin) {
    return map.search_reach ? LIST(key, splitters)[bin] : ramp_start(map.slope, bin);
}

/* A bin, with those that join it. */
typedef struct bucket {
    uint begin, count;
    extent range; /* known only if it is larger than a job */
    uint jobs;    /* 0 if it is empty, or a segment */
} bucket;

INLINE bucket bucket_at(local const uint *starts, global uchar *work, sort_call call, sort_segment segment,
                        extent range, uint bin) {
    bucket found = {0, 0, range, 0};
    if (bin >= segment.bins || joins_previous(starts, bin, call.job_capacity))
        return found;
    uint next = bin + 1;
    while (next < segment.bins && joins_previous(starts, next, call.job_capacity))
        next++;
    found.begin = starts[bin];
    found.count = starts[next] - found.begin;
    found.jobs = (found.count + call.job_capacity - 1) / call.job_capacity;
    if (found.jobs <= 1)
        return found;

    if (found.begin > segment.begin)
        found.range.low = bin_start(work, call, binning_of(segment), bin);
    if (starts[next] < segment.begin + segment.count)
        found.range.high = bin_start(work, call, binning_of(segment), next) - 1;
    if (found.range.low < found.range.high && call.level + 1 < call.levels &&
        (call.level == 0 || found.count > call.segment_keys))
        found.jobs = 0;
    return found;
}

INLINE void add_segment(global uchar *work, sort_call call, bucket large) {
    /* The second level counts on even keys. A bin that outlasts it has shown that its keys are not.
     * And with a bin for each value, no key needs sorting at all. */
    uint level = call.level + 1;
    uint bins = MAX_BINS - 1;
    if (level == 1 && large.range.high - large.range.low >= MAX_BINS)
        bins = min(bins, large.count / call.job_keys + 2);
    uint first_tile = atomic_add(&STATE->tiles[level], tiles_of(large.begin, large.count));
    LEVEL_LIST(sort_segment, segments, level)
    [atomic_inc(&STATE->segments[level])] =
        (sort_segment){large.range.low, large.range.high, large.begin, large.count, bins, first_tile, 0, false};
}

INLINE void add_jobs(global uchar *work, sort_call call, bucket cut, bool in_scratch, uint first_job) {
    uint passes = cut.range.low == cut.range.high ? 0 : 32 - clz(cut.jobs - 1);
    for (uint i = 0; i < cut.jobs; i++) {
        uint skipped = i * call.job_capacity;
        LIST(sort_job, jobs)
        [first_job + i] =
            (sort_job){cut.begin + skipped, min(cut.count - skipped, call.job_capacity), in_scratch, passes % 2};
    }
    if (passes)
        LIST(sort_job, merges)[atomic_inc(&STATE->merges)] = (sort_job){cut.begin, cut.count, passes % 2, false};
}

SORT_KERNEL(plan_bins) {
    local plan_space space;
    uint segments = call.count ? STATE->segments[call.level] : 0;
    for (uint index = get_group_id(0); index < segments; index += get_num_groups(0)) {
        global sort_segment *listed = LEVEL_LIST(sort_segment, segments, call.level) + index;
        sort_segment segment = *listed;
        extent range = counted_extent(&space.group, work, call, segment);
        make_cursors(&space, work, call, segment, index);

        /* Equal keys stay where they are. At the first level they are not even encoded, and the sort is over. */
        bool all_equal = range.low == range.high;
        bool in_scratch = (call.level % 2 == 0) != all_equal;
        if (all_equal && call.level == 0)
            segment.bins = 0;

        bucket buckets[ITEM_BINS];
        uint jobs = 0;
        for (uint i = 0; i < ITEM_BINS; i++) {
            buckets[i] = bucket_at(space.starts, work, call, segment, range, ITEM * ITEM_BINS + i);
            jobs += buckets[i].jobs;
        }
        uint before = group_scan(&space.group.scan, jobs);
        if (ITEM == GROUP_ITEMS - 1)
            space.first_job = atomic_add(&STATE->jobs, before + jobs);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        if (ITEM == 0)
            listed->all_equal = all_equal;
        for (uint i = 0; i < ITEM_BINS; i++) {
            if (buckets[i].jobs)
                add_jobs(work, call, buckets[i], in_scratch, space.first_job + before);
            else if (buckets[i].count)
                add_segment(work, call, buckets[i]);
            before += buckets[i].jobs;
        }
        local_barrier();
    }
}
