/* One group sorts a random sample, and chooses the first level's bins from it.
 *
 * If bins of equal width would be about equally full, it takes those. Otherwise the sample's quantiles become
 * splitters, and a value that fills a quantile gets a bin of its own. A table of equal cells says where among the
 * splitters a key's search starts. Either way no bin of mixed keys is much above its share, whatever the input.
 * -DMAX_BINS=n -DCELLS=n */

#define SAMPLES_PER_BIN 32

INLINE uint scramble(uint x) {
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}

/* The least key of a bin above the first. */
INLINE key splitter_of(local tile_space *tile, uint samples, uint bins, uint bin) {
    key before = tile->keys[SLOT((bin - 1) * samples / bins)];
    key quantile = tile->keys[SLOT(bin * samples / bins)];
    return quantile + (bin > 1 && quantile == before && quantile != KEY_MAX);
}

/* The last bin that starts before `cell`. */
INLINE uint bin_before(local const ushort *splitter_cells, uint bins, uint cell) {
    uint bin = 0;
    for (uint step = MAX_BINS / 2; step; step /= 2)
        if (bin + step < bins && splitter_cells[bin + step] < cell)
            bin += step;
    return bin;
}

SORT_KERNEL(sample_keys) {
    local tile_space tile;
    local ushort splitter_cells[MAX_BINS];
    local uint uneven, most_in_cell;
    if (call.count == 0)
        return;

    uint bins = call.first_bins;
    uint samples = min((uint)TILE_KEYS, bins * SAMPLES_PER_BIN);
    uint stride = (uint)call.count / samples;
    key rows[BLOCK_KEYS];
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        uint index = ROW_INDEX(i) * stride + mul_hi(scramble(ROW_INDEX(i) + call.seed), stride);
        rows[i] = in_row(i, samples) ? keys[call.offset + index] : 0;
    }
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        rows[i] = in_row(i, samples) ? encode(call.coding, rows[i]) : KEY_MAX;
    }
    if (ITEM == 0)
        uneven = most_in_cell = 0;
    place_guard(&tile);
    extent range = prepare_tile(&tile, rows, samples);
    sort_tile_keys(&tile, rows, samples, range);

    ramp even = ramp_over(range, bins);
    uint crowd = 2 * samples / bins + 8;
    for (uint i = ITEM; i + crowd < samples; i += GROUP_ITEMS)
        if (ramp_bin(even, tile.keys[SLOT(i)]) == ramp_bin(even, tile.keys[SLOT(i + crowd)]))
            atomic_or(&uneven, 1);

    ramp cells = ramp_over(range, CELLS);
    for (uint bin = ITEM; bin < bins; bin += GROUP_ITEMS) {
        key splitter = bin ? splitter_of(&tile, samples, bins, bin) : 0;
        LIST(key, splitters)[bin] = splitter;
        splitter_cells[bin] = ramp_bin(cells, clamp(splitter, range.low, range.high));
        *counter_of(work, call, 0, 0, bin) = 0;
    }
    local_barrier();

    if (uneven) {
        for (uint cell = ITEM; cell < CELLS; cell += GROUP_ITEMS)
            LIST(ushort, cells)[cell] = bin_before(splitter_cells, bins, cell);
        for (uint bin = ITEM; bin < bins; bin += GROUP_ITEMS)
            atomic_max(&most_in_cell, bin - bin_before(splitter_cells, bins, splitter_cells[bin]));
    }
    local_barrier();

    if (ITEM == 0) {
        uint reach = uneven ? 1u << (32 - clz(most_in_cell)) : 0;
        *LEVEL_LIST(sort_segment, segments, 0) =
            (sort_segment){range.low, range.high, 0, (uint)call.count, bins, 0, reach, false};
        *STATE = (sort_state){{1}, {0}, 0, 0};
    }
    local_barrier();
}
