/* Between counting and scattering, a group takes each segment, turns its counts into cursors, and decides what
 * becomes of each bin:
 *   - neighbouring small bins share a job for finish_jobs, and any other that fits has one to itself;
 *   - a large bin is a segment of the next level;
 *   - one that is not worth a level, or has none left, is cut into jobs, which merge_jobs joins unless its keys are
 *     all equal. */

/* A bin of several jobs. */
typedef struct cut_bin {
    uint begin, count, gap, first_job;
} cut_bin;

typedef struct plan_space {
    uint starts[ITEM_BINS * GROUP_ITEMS + 1];
    cut_bin cuts[MAX_BINS];
    uint cut_count, first_job;
    group_space group;
} plan_space;

INLINE extent counted_extent(local group_space *group, global uchar *work, sort_call call, sort_segment segment) {
    uint share = share_of(work, call);
    uint end = is_estimated(call) ? 0 : segment.first_tile + segment.tiles;
    extent range = is_estimated(call) ? (extent){0, KEY_MAX} : EMPTY_EXTENT;
    for (uint index = (segment.first_tile / share + ITEM) * share; index < end; index += share * GROUP_ITEMS) {
        sort_extent stretch = LIST(sort_extent, extents)[max(index, segment.first_tile)];
        range = widen(range, (key)stretch.low, (key)stretch.high);
    }
    return group_extent(group, range);
}

/* After a trial the counter is a cursor already. */
INLINE uint keys_in_bin(global uchar *work, sort_call call, uint index, uint bin) {
    return *counter_of(work, call, call.level, index, bin) - (is_estimated(call) ? LIST(uint, rooms)[bin] : 0);
}

INLINE void make_cursors(local plan_space *space, global uchar *work, sort_call call, sort_segment segment,
                         uint index) {
    uint first = ITEM * ITEM_BINS;
    uint total = 0;
    for (uint bin = first; bin < min(first + ITEM_BINS, segment.bins); bin++)
        total += keys_in_bin(work, call, index, bin);
    uint start = segment.begin + group_scan(&space->group.scan, total);
    for (uint bin = first; bin < min(first + ITEM_BINS, segment.bins); bin++) {
        uint count = keys_in_bin(work, call, index, bin);
        space->starts[bin] = start;
        *counter_of(work, call, call.level, index, bin) = start + gap_at(call.level + 1, segment.gap);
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
    uint begin, count, gap;
    extent range; /* known only if it is larger than a job */
    uint jobs;    /* 0 if it is empty, or a segment */
} bucket;

INLINE bucket bucket_at(local const uint *starts, global uchar *work, sort_call call, sort_segment segment,
                        extent range, uint bin) {
    bucket found = {0, 0, segment.gap, range, 0};
    bool apart = trial_held(work, call);
    if (bin >= segment.bins || (!apart && joins_previous(starts, bin, call.job_capacity)))
        return found;
    uint next = bin + 1;
    while (!apart && next < segment.bins && joins_previous(starts, next, call.job_capacity))
        next++;
    found.begin = starts[bin];
    if (apart)
        found.gap = LIST(uint, rooms)[bin] - found.begin;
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

INLINE void add_segment(global uchar *work, sort_call call, bucket large, bool skewed) {
    /* The second level counts on even keys, and takes only the bins that those need. It takes all that there can be if
     * it is the last and the sample was skewed, or if that gives each value its own, so that no key needs sorting.
     * So do later levels: a bin that outlasts the second has shown that its keys are not even. */
    uint level = call.level + 1;
    uint bins = MAX_BINS - 1;
    if (level == 1 && !(skewed && call.levels == 2) && large.range.high - large.range.low >= MAX_BINS)
        bins = min(bins, large.count / call.job_keys + 2);
    uint tiles = tiles_of(large.begin + gap_at(level, large.gap), large.count);
    uint first_tile = atomic_add(&STATE->tiles[level], tiles);
    global sort_segment *segments = LEVEL_LIST(sort_segment, segments, level);
    segments[atomic_inc(&STATE->segments[level])] = (sort_segment){.low = large.range.low,
                                                                   .high = large.range.high,
                                                                   .begin = large.begin,
                                                                   .count = large.count,
                                                                   .gap = large.gap,
                                                                   .bins = bins,
                                                                   .first_tile = first_tile,
                                                                   .tiles = tiles};
}

INLINE void add_bucket(local plan_space *space, global uchar *work, sort_call call, bucket found, bool in_scratch,
                       uint first_job) {
    if (found.jobs == 1) {
        LIST(sort_job, jobs)[first_job] = (sort_job){found.begin, found.count, found.gap, in_scratch};
        return;
    }
    space->cuts[atomic_inc(&space->cut_count)] = (cut_bin){found.begin, found.count, found.gap, first_job};
    if (found.range.low < found.range.high)
        LIST(sort_job, merges)[atomic_inc(&STATE->merges)] = (sort_job){found.begin, found.count, found.gap, false};
}

/* One bin may make thousands of jobs, so several items list them. */
INLINE void add_cut_jobs(local plan_space *space, global uchar *work, sort_call call, bool in_scratch) {
    for (uint index = ITEM / LANES; index < space->cut_count; index += GROUP_ITEMS / LANES) {
        cut_bin cut = space->cuts[index];
        global sort_job *jobs = LIST(sort_job, jobs) + cut.first_job;
        for (uint i = ITEM % LANES; i * call.job_capacity < cut.count; i += LANES) {
            uint skipped = i * call.job_capacity;
            jobs[i] = (sort_job){cut.begin + skipped, min(cut.count - skipped, call.job_capacity), cut.gap, in_scratch};
        }
    }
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
        uint job = group_scan(&space.group.scan, jobs);
        if (ITEM == GROUP_ITEMS - 1) {
            space.first_job = atomic_add(&STATE->jobs, job + jobs);
            space.cut_count = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        job += space.first_job;
        for (uint i = 0; i < ITEM_BINS; i++) {
            if (buckets[i].count && !buckets[i].jobs)
                add_segment(work, call, buckets[i], segment.search_reach);
            if (buckets[i].jobs)
                add_bucket(&space, work, call, buckets[i], in_scratch, job);
            job += buckets[i].jobs;
        }
        /* Not straight after the barrier, where PoCL would send every item the way of the last. */
        if (ITEM == 0)
            listed->all_equal = all_equal;
        local_barrier();
        add_cut_jobs(&space, work, call, in_scratch);
        local_barrier();
    }
}
