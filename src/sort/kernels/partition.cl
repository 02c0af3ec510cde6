/* One level of an unstable partition, for every segment at once: aim_level (past the first), count_keys, plan_bins
 * and scatter_keys. Even levels move keys to the scratch, and odd ones back. No group waits for another.
 * -DITEM_KEYS=n: keys of a tile for each item */

#define TILE_KEYS  (GROUP_ITEMS * ITEM_KEYS)
#define BATCH_KEYS SORT_BATCH_KEYS

/* Tiles start at multiples of LANES, so that a row of loads covers whole cache lines. */
INLINE uint tiles_of(uint begin, uint count) {
    return (begin % LANES + count + TILE_KEYS - 1) / TILE_KEYS;
}

/* What to add to a place in the keys for the place in the buffer that `level` reads. */
INLINE uint gap_at(uint level, uint gap) {
    return level % 2 ? gap : 0;
}

/* See estimate.cl. */
INLINE bool is_estimated(sort_call call) {
    return call.level == 0 && call.stride;
}

INLINE bool trial_held(global uchar *work, sort_call call) {
    return is_estimated(call) && !STATE->overflowed;
}

INLINE uint level_tiles(global uchar *work, sort_call call) {
    return STATE->tiles[call.level];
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
        for (uint bin = ITEM; bin < LEVEL_LIST(sort_segment, segments, 0)->bins; bin += GROUP_ITEMS)
            tables->splitters[bin] = LIST(key, splitters)[bin];
        for (uint cell = ITEM; cell < CELLS; cell += GROUP_ITEMS)
            tables->cells[cell] = LIST(ushort, cells)[cell];
    }
}

/* How a segment's keys map to its bins. */
typedef struct binning {
    extent range;
    ramp slope; /* to bins; to cells if there is a search */
    uint last_bin, search_reach;
    bool logarithmic;
} binning;

INLINE binning binning_of(sort_segment segment) {
    extent range = {(key)segment.low, (key)segment.high};
    ramp slope =
        ramp_over(segment.logarithmic ? magnitudes(range) : range, segment.search_reach ? CELLS : segment.bins);
    return (binning){range, slope, segment.bins - 1, segment.search_reach, segment.logarithmic};
}

INLINE void find_bins(local const search_tables *tables, binning map, const key *batch, uint *bins) {
    if (!map.search_reach) {
        UNROLL for (uint i = 0; i < BATCH_KEYS; i++) {
            bins[i] = ramp_bin(map.slope, clamp(batch[i], map.range.low, map.range.high));
        }
        return;
    }
    if (map.logarithmic) {
        UNROLL for (uint i = 0; i < BATCH_KEYS; i++) {
            bins[i] = tables->cells[cell_of(map.range, map.slope, true, batch[i])];
        }
    } else {
        UNROLL for (uint i = 0; i < BATCH_KEYS; i++) {
            bins[i] = tables->cells[cell_of(map.range, map.slope, false, batch[i])];
        }
    }
    _Pragma("unroll 1") for (uint step = map.search_reach / 2; step; step /= 2) {
        UNROLL for (uint i = 0; i < BATCH_KEYS; i++) {
            uint further = min(bins[i] + step, map.last_bin);
            bins[i] = tables->splitters[further] <= batch[i] ? further : bins[i];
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

#define AIM_SAMPLES 128

/* Where most of a segment's keys are: the extent of a sample, with a margin. */
INLINE extent sampled_extent(local group_space *group, global const stored *from, sort_call call,
                             sort_segment segment) {
    extent seen = EMPTY_EXTENT;
    for (uint i = ITEM; i < AIM_SAMPLES; i += GROUP_ITEMS) {
        key number = from[mul_hi(scramble(i + segment.begin + call.seed), segment.count)];
        seen = widen(seen, number, number);
    }
    seen = group_extent(group, seen);
    key margin = (seen.high - seen.low) / 16 + 1;
    return (extent){max((key)segment.low, sub_sat(seen.low, margin)),
                    min((key)segment.high, add_sat(seen.high, margin))};
}

/* Lists each segment's tiles, and clears its counters. If its keys crowd into a part of its range, all the bins that
 * there can be go to that part. */
SORT_KERNEL(aim_level) {
    local group_space group;
    uint segments = call.count ? STATE->segments[call.level] : 0;
    for (uint index = get_group_id(0); index < segments; index += get_num_groups(0)) {
        global sort_segment *listed = LEVEL_LIST(sort_segment, segments, call.level) + index;
        sort_segment segment = *listed;
        uint begin = segment.begin + gap_at(call.level, segment.gap);
        extent crowd = sampled_extent(&group, BUFFER(call.level % 2) + begin, call, segment);
        global sort_tile *tiles = LEVEL_LIST(sort_tile, tiles, call.level) + segment.first_tile;
        for (uint i = ITEM; i < segment.tiles; i += GROUP_ITEMS)
            tiles[i] = (sort_tile){begin - begin % LANES + i * TILE_KEYS, begin, segment.count, index};
        for (uint bin = ITEM; bin < MAX_BINS; bin += GROUP_ITEMS)
            *counter_of(work, call, call.level, index, bin) = 0;
        barrier(CLK_GLOBAL_MEM_FENCE);

        key span = (key)(segment.high - segment.low);
        if (ITEM == 0 && crowd.high - crowd.low < span - span / 16) {
            listed->low = crowd.low;
            listed->high = crowd.high;
            listed->bins = MAX_BINS - 1;
        }
        local_barrier();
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
        uint end = min(last, segment.first_tile + segment.tiles);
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
