/* A long input is not counted before its first level. estimate_bins counts a sample, plan_rooms gives each bin its
 * share of the scratch and some slack, and scatter_keys goes ahead on trial. Its cursors then hold the true counts, and
 * the keys are still where they were: if a bin overflowed, a second scatter_keys does the work as on any level. */

/* If the sample was in order, finds out whether all the keys are. Then plan_rooms cancels the rest. */
SORT_KERNEL(check_order) {
    uint tiles = call.count && STATE->seems_sorted ? call.first_tiles : 0;
    uint last = (uint)call.count - 1;
    bool disordered = false;
    for (uint tile = get_group_id(0); tile < tiles && !disordered; tile += get_num_groups(0)) {
        _Pragma("unroll 8") for (uint i = 0; i < ITEM_KEYS; i++) {
            global const stored *pair = BUFFER(false) + min(tile * TILE_KEYS + i * GROUP_ITEMS + ITEM, last - 1);
            disordered |= encode(call.coding, pair[0]) > encode(call.coding, pair[1]);
        }
    }
    if (disordered)
        atomic_or(&STATE->disordered, true);
}

/* Takes one clump at random from every `stride` of them. */
SORT_KERNEL(estimate_bins) {
    local search_tables tables;
    local uint counts[MAX_BINS];
    if (call.count == 0)
        return;
    load_tables(&tables, work, call);
    for (uint bin = ITEM; bin < MAX_BINS; bin += GROUP_ITEMS)
        counts[bin] = 0;
    local_barrier();

    binning map = binning_of(*LEVEL_LIST(sort_segment, segments, 0));
    uint share = (uint)call.count / (call.stride * SORT_CLUMP_KEYS * BATCH_KEYS) * SORT_CLUMP_KEYS;
    for (uint index = get_global_id(0); index < share; index += get_global_size(0)) {
        key batch[BATCH_KEYS];
        uint bins[BATCH_KEYS];
        UNROLL for (uint i = 0; i < BATCH_KEYS; i++) {
            uint turn = index / SORT_CLUMP_KEYS * BATCH_KEYS + i;
            uint clump = turn * call.stride + mul_hi(scramble(turn - call.seed), call.stride);
            batch[i] = encode(call.coding, BUFFER(false)[clump * SORT_CLUMP_KEYS + index % SORT_CLUMP_KEYS]);
        }
        find_bins(&tables, map, batch, bins);
        UNROLL for (uint i = 0; i < BATCH_KEYS; i++) {
            atomic_inc(&counts[bins[i]]);
        }
    }
    local_barrier();

    for (uint bin = ITEM; bin < call.first_bins; bin += GROUP_ITEMS)
        if (counts[bin])
            atomic_add(counter_of(work, call, 0, 0, bin), counts[bin]);
    local_barrier();
}

/* An estimate's error grows with the root of its bin's size. So half of the slack is shared out evenly, and half by
 * size. */
INLINE uint room_for(sort_call call, uint sampled) {
    uint estimate = sampled * call.stride;
    return estimate + (uint)((ulong)estimate * (call.slack_keys / 2) / call.count) +
           call.slack_keys / 2 / call.first_bins;
}

/* One group. Lists where each room starts, and sets the cursors there. */
SORT_KERNEL(plan_rooms) {
    local scan_space scan;
    if (call.count == 0)
        return;
    uint first = ITEM * ITEM_BINS;
    uint end = min(first + ITEM_BINS, call.first_bins);
    uint total = 0;
    for (uint bin = first; bin < end; bin++)
        total += room_for(call, *counter_of(work, call, 0, 0, bin));
    uint start = group_scan(&scan, total);
    for (uint bin = first; bin < end; bin++) {
        uint room = room_for(call, *counter_of(work, call, 0, 0, bin));
        *counter_of(work, call, 0, 0, bin) = start;
        LIST(uint, rooms)[bin + 1] = start += room;
    }
    if (ITEM == 0) {
        LIST(uint, rooms)[0] = 0;
        if (STATE->seems_sorted && !STATE->disordered)
            STATE->segments[0] = STATE->tiles[0] = 0;
    }
    local_barrier();
}
