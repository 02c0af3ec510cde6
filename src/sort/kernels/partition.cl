/* One level of an unstable partition, for every segment at once: count_keys, then plan_bins, then scatter_keys.
 * Even levels move keys to the scratch, and odd ones back. No group waits for another.
 * -DITEM_KEYS=n: keys of a tile for each item
 * -DMAX_BINS=n -DCELLS=n */

#define TILE_KEYS (GROUP_ITEMS * ITEM_KEYS)
#define ITEM_BINS ((MAX_BINS + GROUP_ITEMS - 1) / GROUP_ITEMS)

/* Tiles start at multiples of LANES, so that a row of loads covers whole cache lines. */
INLINE uint tiles_of(uint begin, uint count) {
    return (begin % LANES + count + TILE_KEYS - 1) / TILE_KEYS;
}

INLINE uint level_tiles(global uchar *work, sort_call call) {
    return call.level ? STATE->tiles[call.level] : tiles_of(0, (uint)call.count);
}

/* How many consecutive tiles a group of count_keys takes. */
INLINE uint share_of(global uchar *work, sort_call call) {
    return (level_tiles(work, call) + call.count_groups - 1) / call.count_groups;
}

INLINE sort_tile tile_at(global uchar *work, sort_call call, uint index) {
    sort_tile tile = {index * TILE_KEYS, 0, (uint)call.count, 0};
    if (call.level)
        tile = LEVEL_LIST(sort_tile, tiles, call.level)[index];
    return tile;
}

INLINE uint tile_end(sort_tile tile) {
    return min(tile.origin + TILE_KEYS, tile.begin + tile.count);
}

INLINE bool has_key(sort_tile tile, uint row) {
    return in_row(row, tile_end(tile) - tile.origin) && (row > 0 || tile.origin + ITEM >= tile.begin);
}

INLINE bool is_full(sort_tile tile) {
    return tile.origin >= tile.begin && tile_end(tile) - tile.origin == TILE_KEYS;
}

/* Where a tile has no key, it repeats one that it has. */
INLINE void load_rows(global const stored *from, sort_call call, sort_tile tile, key *rows) {
    if (is_full(tile)) {
        from += tile.origin + ITEM;
        UNROLL for (uint i = 0; i < ITEM_KEYS; i++) {
            rows[i] = from[i * GROUP_ITEMS];
        }
    } else {
        UNROLL for (uint i = 0; i < ITEM_KEYS; i++) {
            rows[i] = from[clamp(tile.origin + ITEM + i * GROUP_ITEMS, tile.begin, tile_end(tile) - 1)];
        }
    }
    if (call.level == 0) {
        UNROLL for (uint i = 0; i < ITEM_KEYS; i++) {
            rows[i] = encode(call.coding, rows[i]);
        }
    }
}

typedef struct search_tables {
    key splitters[MAX_BINS];
    ushort cells[CELLS];
} search_tables;

INLINE void load_tables(local search_tables *tables, global uchar *work, sort_call call) {
    if (call.level == 0 && call.count && LEVEL_LIST(sort_segment, segments, 0)->search_reach) {
        for (uint bin = ITEM; bin < call.first_bins; bin += GROUP_ITEMS)
            tables->splitters[bin] = LIST(key, splitters)[bin];
        for (uint cell = ITEM; cell < CELLS; cell += GROUP_ITEMS)
            tables->cells[cell] = LIST(ushort, cells)[cell];
    }
}

/* How a segment's keys map to its bins. */
typedef struct binning {
    ramp slope; /* to bins; to cells if there is a search */
    key high;
    uint last_bin, search_reach;
} binning;

INLINE binning binning_of(sort_segment segment) {
    ramp slope = ramp_over((extent){(key)segment.low, (key)segment.high}, segment.search_reach ? CELLS : segment.bins);
    return (binning){slope, (key)segment.high, segment.bins - 1, segment.search_reach};
}

/* The searches advance in step, so that their reads overlap. */
#define BATCH_KEYS 4

INLINE void find_bins(local const search_tables *tables, binning map, const key *batch, uint *bins) {
    UNROLL for (uint i = 0; i < BATCH_KEYS; i++) {
        bins[i] = ramp_bin(map.slope, clamp(batch[i], map.slope.low, map.high));
    }
    if (map.search_reach) {
        UNROLL for (uint i = 0; i < BATCH_KEYS; i++) {
            bins[i] = tables->cells[bins[i]];
        }
        _Pragma("unroll 1") for (uint step = map.search_reach / 2; step; step /= 2) {
            UNROLL for (uint i = 0; i < BATCH_KEYS; i++) {
                uint further = min(bins[i] + step, map.last_bin);
                bins[i] = tables->splitters[further] <= batch[i] ? further : bins[i];
            }
        }
    }
}

/* What is not a key goes to the spare bins past the last: an atomic operation under a condition costs a branch. */
INLINE void bin_rows(local const search_tables *tables, binning map, sort_tile tile, const key *rows, uint *bins) {
    UNROLL for (uint row = 0; row < ITEM_KEYS; row += BATCH_KEYS) {
        find_bins(tables, map, rows + row, bins + row);
    }
    if (!is_full(tile)) {
        uint spare = min(map.last_bin + 1 + ITEM % LANES, (uint)MAX_BINS - 1);
        UNROLL for (uint i = 0; i < ITEM_KEYS; i++) {
            bins[i] = has_key(tile, i) ? bins[i] : spare;
        }
    }
}

/* Adds up each segment's bins. A stretch of tiles that one group counts leaves its extent at its first tile. */
SORT_KERNEL(count_keys) {
    local search_tables tables;
    local uint counts[MAX_BINS];
    local group_space group;
    if (call.count == 0)
        return;
    load_tables(&tables, work, call);

    uint share = share_of(work, call);
    uint index = get_group_id(0) * share;
    uint last = min(index + share, level_tiles(work, call));
    while (index < last) {
        sort_tile tile = tile_at(work, call, index);
        sort_segment segment = LEVEL_LIST(sort_segment, segments, call.level)[tile.segment];
        uint end = min(last, segment.first_tile + tiles_of(segment.begin, segment.count));
        for (uint bin = ITEM; bin < MAX_BINS; bin += GROUP_ITEMS)
            counts[bin] = 0;
        local_barrier();

        binning map = binning_of(segment);
        extent range = EMPTY_EXTENT;
        for (uint i = index; i < end; i++, tile.origin += TILE_KEYS) {
            key rows[ITEM_KEYS];
            load_rows(BUFFER(call.level % 2), call, tile, rows);
            uint bins[ITEM_KEYS];
            bin_rows(&tables, map, tile, rows, bins);
            UNROLL for (uint row = 0; row < ITEM_KEYS; row++) {
                atomic_inc(&counts[bins[row]]);
                range = widen(range, rows[row], rows[row]);
            }
        }
        range = group_extent(&group, range);

        if (ITEM == 0)
            LIST(sort_extent, extents)[index] = (sort_extent){range.low, range.high};
        for (uint bin = ITEM; bin < segment.bins; bin += GROUP_ITEMS)
            if (counts[bin])
                atomic_add(counter_of(work, call, call.level, tile.segment, bin), counts[bin]);
        index = end;
        local_barrier();
    }
}

/* Lists the tiles of the segments that plan_bins has just made, and clears their counters. */
INLINE void prepare_next_level(global uchar *work, sort_call call) {
    uint level = call.level + 1;
    for (uint index = get_group_id(0); index < STATE->segments[level]; index += get_num_groups(0)) {
        sort_segment segment = LEVEL_LIST(sort_segment, segments, level)[index];
        uint origin = segment.begin - segment.begin % LANES;
        for (uint i = ITEM; i < tiles_of(segment.begin, segment.count); i += GROUP_ITEMS)
            LEVEL_LIST(sort_tile, tiles, level)
        [segment.first_tile + i] = (sort_tile){origin + i * TILE_KEYS, segment.begin, segment.count, index};
        for (uint bin = ITEM; bin < segment.bins; bin += GROUP_ITEMS)
            *counter_of(work, call, level, index, bin) = 0;
    }
}

typedef struct scatter_space {
    key staged[TILE_KEYS];
    uint counts[ITEM_BINS * GROUP_ITEMS];
    uint shifts[ITEM_BINS * GROUP_ITEMS]; /* from a key's place in `staged` to its place in the output */
    search_tables tables;
    group_space group;
} scatter_space;

INLINE void clear_counts(local scatter_space *space) {
    for (uint i = 0; i < ITEM_BINS; i++)
        space->counts[ITEM * ITEM_BINS + i] = 0;
}

/* Puts the tile's keys in order of bin, and reserves room for each bin's run at its cursor. */
INLINE void stage_tile(local scatter_space *space, binning map, sort_tile tile, const key *rows, global uchar *work,
                       sort_call call) {
    uint bins[ITEM_KEYS];
    bin_rows(&space->tables, map, tile, rows, bins);
    UNROLL for (uint i = 0; i < ITEM_KEYS; i++) {
        atomic_inc(&space->counts[bins[i]]);
    }
    local_barrier();

    uint first = ITEM * ITEM_BINS;
    uint reserved[ITEM_BINS];
    uint starts[ITEM_BINS];
    uint total = 0;
    for (uint i = 0; i < ITEM_BINS; i++) {
        uint count = space->counts[first + i];
        reserved[i] = count && first + i <= map.last_bin
                          ? atomic_add(counter_of(work, call, call.level, tile.segment, first + i), count)
                          : 0;
        starts[i] = total;
        total += count;
    }
    uint before = group_scan(&space->group.scan, total);
    for (uint i = 0; i < ITEM_BINS; i++)
        space->counts[first + i] = starts[i] += before;
    local_barrier();

    UNROLL for (uint i = 0; i < ITEM_KEYS; i++) {
        space->staged[atomic_inc(&space->counts[bins[i]])] = rows[i];
    }
    /* Last, so that the staging hides the wait for the cursors. */
    for (uint i = 0; i < ITEM_BINS; i++)
        space->shifts[first + i] = reserved[i] - starts[i];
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
    prepare_next_level(work, call);
    load_tables(&space.tables, work, call);
    clear_counts(&space);
    local_barrier();

    uint tiles = level_tiles(work, call);
    for (uint index = get_group_id(0); index < tiles; index += get_num_groups(0)) {
        sort_tile tile = tile_at(work, call, index);
        sort_segment segment = LEVEL_LIST(sort_segment, segments, call.level)[tile.segment];
        key rows[ITEM_KEYS];
        load_rows(BUFFER(call.level % 2), call, tile, rows);
        if (!segment.all_equal) {
            binning map = binning_of(segment);
            stage_tile(&space, map, tile, rows, work, call);
            write_runs(&space, map, tile, BUFFER(call.level % 2 == 0));
            clear_counts(&space);
            local_barrier();
        }
    }
}
