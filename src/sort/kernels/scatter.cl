/* A group moves a tile of keys to their bins. It puts them in order of bin in local memory, takes room for each bin's
 * run with one atomic operation, and writes the runs. */

typedef struct scatter_space {
    key staged[TILE_KEYS];
    uint counts[ITEM_BINS * GROUP_ITEMS];
    uint shifts[ITEM_BINS * GROUP_ITEMS]; /* from a key's place in `staged` to its place in the output */
    search_tables tables;
    group_space group;
    uint overflowed;
} scatter_space;

INLINE void clear_counts(local scatter_space *space) {
    for (uint i = 0; i < ITEM_BINS; i++)
        space->counts[ITEM * ITEM_BINS + i] = 0;
}

#if WARP_PTX
INLINE uint warp_ballot(bool vote) {
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(lanes)
                     : "r"((uint)vote));
    return lanes;
}

INLINE uint warp_first(uint value) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(value));
    return value;
}
#endif

/* Counts the keys. Each bin becomes its counter's byte offset, with the key's rank in the bin in the upper half. */
INLINE void rank_rows(local uint *counts, uint *bins) {
#if WARP_PTX
    /* Lanes that want one counter take turns. Where that is common, as in ordered keys, the first asks for them all. */
    if (popcount(warp_ballot(bins[0] == warp_first(bins[0]))) >= 12) {
        UNROLL for (uint i = 0; i < ITEM_KEYS; i++) {
            bool with_first = bins[i] == warp_first(bins[i]);
            uint lanes = warp_ballot(with_first);
            uint rank = 0;
            if (LANE == 0 || !with_first)
                rank = atomic_add(&counts[bins[i]], with_first ? popcount(lanes) : 1);
            uint shared_rank = warp_first(rank) + popcount(lanes & ((1u << LANE) - 1));
            bins[i] = bins[i] * 4 + ((with_first ? shared_rank : rank) << 16);
        }
        return;
    }
#endif
    UNROLL for (uint i = 0; i < ITEM_KEYS; i++) {
        bins[i] = bins[i] * 4 + (atomic_inc(&counts[bins[i]]) << 16);
    }
}

/* Puts the tile's keys in order of bin, and reserves room for each bin's run at its cursor. */
INLINE void stage_tile(local scatter_space *space, binning map, sort_tile tile, const key *rows, global uchar *work,
                       sort_call call) {
    uint bins[ITEM_KEYS];
    bin_rows(&space->tables, map, tile, rows, bins);
    rank_rows(space->counts, bins);
    local_barrier();

    uint first = ITEM * ITEM_BINS;
    uint counts[ITEM_BINS];
    uint reserved[ITEM_BINS];
    uint limits[ITEM_BINS];
    uint total = 0;
    for (uint i = 0; i < ITEM_BINS; i++) {
        counts[i] = space->counts[first + i];
        bool has_run = counts[i] && first + i <= map.last_bin;
        reserved[i] = has_run ? atomic_add(counter_of(work, call, call.level, tile.segment, first + i), counts[i]) : 0;
        limits[i] = has_run && call.on_trial ? LIST(uint, rooms)[first + i + 1] : UINT_MAX;
        total += counts[i];
    }
    uint before = group_scan(&space->group.scan, total);
    for (uint i = 0, start = before; i < ITEM_BINS; start += counts[i++])
        space->counts[first + i] = start;
    local_barrier();

    UNROLL for (uint i = 0; i < ITEM_KEYS; i++) {
        space->staged[*(local uint *)((local char *)space->counts + (bins[i] & 0xffff)) + (bins[i] >> 16)] = rows[i];
    }
    /* Last, so that the staging hides the wait for the cursors. */
    for (uint i = 0, start = before; i < ITEM_BINS; start += counts[i++]) {
        space->shifts[first + i] = reserved[i] - start;
        if (reserved[i] + counts[i] > limits[i]) {
            atomic_or(&space->overflowed, true);
            atomic_or(&STATE->overflowed, true);
        }
    }
    local_barrier();
}

INLINE void write_runs(local scatter_space *space, binning map, sort_tile tile, global stored *to) {
    uint count = tile_end(tile) - max(tile.origin, tile.begin);
    UNROLL for (uint row = 0; row < ITEM_KEYS; row += BATCH_KEYS) {
        key batch[BATCH_KEYS];
        uint bins[BATCH_KEYS];
        UNROLL for (uint i = 0; i < BATCH_KEYS; i++) {
            batch[i] = (space->staged + ITEM)[(row + i) * GROUP_ITEMS];
        }
        find_bins(&space->tables, map, batch, bins);
        UNROLL for (uint i = 0; i < BATCH_KEYS; i++) {
            uint place = space->shifts[bins[i]] + ITEM + (row + i) * GROUP_ITEMS;
            if (in_row(row + i, count))
                to[place] = (stored)batch[i];
        }
    }
}

SORT_KERNEL(scatter_keys) {
    local scatter_space space;
    if (call.count == 0)
        return;
    load_tables(&space.tables, work, call);
    clear_counts(&space);
    if (ITEM == 0)
        space.overflowed = false;
    local_barrier();

    /* After a trial that held, the keys are in their bins already. */
    uint tiles = !call.on_trial && trial_held(work, call) ? 0 : level_tiles(work, call);
    for (uint index = get_group_id(0); index < tiles; index += get_num_groups(0)) {
        sort_tile tile = tile_at(work, call, index);
        sort_segment segment = LEVEL_LIST(sort_segment, segments, call.level)[tile.segment];
        key rows[ITEM_KEYS];
        load_rows(BUFFER(call.level % 2), call, tile, rows);
        if (!segment.all_equal) {
            binning map = binning_of(segment);
            stage_tile(&space, map, tile, rows, work, call);
            if (!space.overflowed)
                write_runs(&space, map, tile, BUFFER(call.level % 2 == 0));
            clear_counts(&space);
            local_barrier();
        }
    }
}
