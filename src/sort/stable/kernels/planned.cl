/* Where each tile's keys of each digit go, on any device. Before each pass a group counts a chunk of tiles, and a group
 * for each digit then sums over the chunks. No group waits for another. */

/* Leaves, for each tile and digit, how many keys of the digit the chunk has before that tile; and for each digit and
 * chunk, how many of the chunk's keys have a lesser digit. The first pass also surveys the keys. */
STABLE_KERNEL(count_digits) {
    local uint counts[STABLE_BINS];
    local uint survey;
    local scan_space scan;
    if (call.count == 0)
        return;
    route path = route_of(call, call.pass ? SURVEY : OUT_OF_ORDER | 1);
    if (!path.runs)
        return;
    FOR_OWN_BINS(bin) {
        counts[bin] = 0;
    }
    if (ITEM == 0)
        survey = 0;
    local_barrier();

    uint chunk = get_group_id(0);
    uint chunk_tiles = call.chunk_keys / TILE_KEYS;
    tally job = {KEY_SOURCE(path), !path.is_first, call.pass == 0, call.pass, 1, counts};
    sighting seen = start_sighting(call, job);
    for (uint index = chunk * chunk_tiles; index < min((chunk + 1) * chunk_tiles, call.tiles); index++) {
        FOR_OWN_BINS(bin) {
            LIST(uint, tile_counts)[(size_t)index * STABLE_BINS + bin] = counts[bin];
        }
        local_barrier();
        tile part = tile_at(call, index);
        tally_range(call, job, &seen, part.first, part.count);
        local_barrier();
    }

    atomic_or(&survey, survey_of(seen));
    uint total = 0;
    FOR_OWN_BINS(bin) {
        total += counts[bin];
    }
    uint lesser = group_scan(&scan, total);
    FOR_OWN_BINS(bin) {
        LIST(uint, chunk_counts)[bin * call.chunks + chunk] = lesser;
        lesser += counts[bin];
    }
    if (ITEM == GROUP_ITEMS - 1) {
        LIST(uint, chunk_counts)[STABLE_BINS * call.chunks + chunk] = lesser;
        LIST(uint, surveys)[chunk] = survey;
    }
    local_barrier();
}

INLINE place scan_places(local scan_space *space, place count) {
#if PLACE_BITS == 64
    place high = group_scan(space, (uint)(count >> 16));
    local_barrier();
    return (high << 16) + group_scan(space, (ushort)count);
#else
    return group_scan(space, count);
#endif
}

/* Group d gives each chunk the place of its first key of digit d. Before that come the keys of lesser digits in all the
 * chunks, and those of digit d in the earlier ones. The first pass also sums up the survey. */
STABLE_KERNEL(plan_places) {
    local scan_space scans[2];
    local place all_lesser;
    local uint survey;
    if (call.count == 0 || (call.pass && !route_of(call, SURVEY).runs))
        return;
    if (ITEM == 0)
        survey = 0;
    local_barrier();

    uint bin = get_group_id(0);
    bool sums_survey = call.pass == 0 && bin == 0;
    global const uint *lesser = LIST(uint, chunk_counts) + bin * call.chunks;
    global const uint *at_most = lesser + call.chunks;
    uint share = (call.chunks + GROUP_ITEMS - 1) / GROUP_ITEMS;
    uint begin = ITEM * share;
    uint end = min(begin + share, call.chunks);
    place lesser_keys = 0;
    place equal_keys = 0;
    for (uint chunk = begin; chunk < end; chunk++) {
        lesser_keys += lesser[chunk];
        equal_keys += at_most[chunk] - lesser[chunk];
        if (sums_survey)
            atomic_or(&survey, LIST(uint, surveys)[chunk]);
    }
    place next = scan_places(&scans[0], equal_keys);
    lesser_keys += scan_places(&scans[1], lesser_keys);
    if (ITEM == GROUP_ITEMS - 1)
        all_lesser = lesser_keys;
    local_barrier();

    next += all_lesser;
    for (uint chunk = begin; chunk < end; chunk++) {
        LIST(place, chunk_places)[chunk * STABLE_BINS + bin] = next;
        next += at_most[chunk] - lesser[chunk];
    }
    if (sums_survey && ITEM == 0)
        SURVEY = survey;
    local_barrier();
}

/* What scatter_pairs asks of this file, or of chained.cl: which tile is the group's, that a run's length be made known,
 * and, after a barrier, the place of the run's first key. */

INLINE uint take_tile(local uint *ticket, global uchar *work, stable_call call) {
    return get_group_id(0);
}

INLINE void announce_run(global uchar *work, stable_call call, route path, uint index, uint bin, uint count) {}

INLINE place place_run(global uchar *work, stable_call call, route path, uint index, uint bin, uint count) {
    return LIST(place, chunk_places)[index / (call.chunk_keys / TILE_KEYS) * STABLE_BINS + bin] +
           LIST(uint, tile_counts)[(size_t)index * STABLE_BINS + bin];
}
