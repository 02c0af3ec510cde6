/* One group sorts a random sample, and chooses the first level's bins from it.
 *
 * If bins of equal width would be about equally full, it takes those. Otherwise the sample's quantiles become
 * splitters, and a value that fills a quantile gets a bin of its own. A table of cells, equal or widening, says where
 * among the splitters a key's search starts. Either way no bin of mixed keys is much above its share, whatever the
 * input. */

#define SAMPLES_PER_BIN 32

typedef struct sample_space {
    tile_space tile;
    ushort splitter_cells[2][MAX_BINS]; /* among equal cells, and among widening ones */
    uint most_in_cell[2];
    uint disordered, uneven, splitters;
} sample_space;

/* One key from each of `samples` equal stretches. */
INLINE void draw_sample(local sample_space *space, global const stored *keys, sort_call call, uint samples, key *rows) {
    uint stride = (uint)call.count / samples;
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        uint index = ROW_INDEX(i) * stride + mul_hi(scramble(ROW_INDEX(i) + call.seed), stride);
        rows[i] = in_row(i, samples) ? keys[index] : 0;
    }
    encode_and_pad(call.coding, samples, rows);
    bool disordered = false;
    UNROLL for (uint i = 1; i < BLOCK_KEYS; i++) {
        disordered |= rows[i - 1] > rows[i];
    }
    if (disordered)
        atomic_or(&space->disordered, true);
}

INLINE key splitter_of(local tile_space *tile, uint samples, uint bins, uint bin) {
    if (bin == 0)
        return 0;
    key before = tile->keys[SLOT((bin - 1) * samples / bins)];
    key quantile = tile->keys[SLOT(bin * samples / bins)];
    return quantile + (bin > 1 && quantile == before && quantile != KEY_MAX);
}

INLINE bool is_new_splitter(local tile_space *tile, uint samples, uint bins, uint bin) {
    return bin == 0 || splitter_of(tile, samples, bins, bin) != splitter_of(tile, samples, bins, bin - 1);
}

/* Lists the least key of each bin, without repeats, which would lengthen the search. */
INLINE void list_splitters(local sample_space *space, uint samples, uint bins, extent range, global key *splitters) {
    uint first = ITEM * ITEM_BINS;
    uint end = min(first + ITEM_BINS, bins);
    uint mine = 0;
    for (uint bin = first; bin < end; bin++)
        mine += is_new_splitter(&space->tile, samples, bins, bin);
    uint index = group_scan(&space->tile.group.scan, mine);
    for (uint bin = first; bin < end; bin++) {
        if (is_new_splitter(&space->tile, samples, bins, bin)) {
            key splitter = splitters[index] = splitter_of(&space->tile, samples, bins, bin);
            space->splitter_cells[0][index] = cell_of(range, ramp_over(range, CELLS), false, splitter);
            space->splitter_cells[1][index++] = cell_of(range, ramp_over(magnitudes(range), CELLS), true, splitter);
        }
    }
    if (ITEM == GROUP_ITEMS - 1)
        space->splitters = index;
    local_barrier();
}

/* The last bin that starts before `cell`. */
INLINE uint bin_before(local const sample_space *space, bool logarithmic, uint cell) {
    uint bin = 0;
    for (uint step = MAX_BINS / 2; step; step /= 2)
        if (bin + step < space->splitters && space->splitter_cells[logarithmic][bin + step] < cell)
            bin += step;
    return bin;
}

/* Chooses the cells with which the longest search is shorter, and lists them. */
INLINE void plan_search(local sample_space *space, global ushort *cells, sort_segment *whole) {
    uint bins = space->uneven ? space->splitters : 0;
    for (uint i = ITEM; i < 2 * bins; i += GROUP_ITEMS)
        atomic_max(&space->most_in_cell[i % 2], i / 2 - bin_before(space, i % 2, space->splitter_cells[i % 2][i / 2]));
    local_barrier();
    if (bins) {
        whole->bins = bins;
        whole->logarithmic = clz(space->most_in_cell[1]) > clz(space->most_in_cell[0]);
        whole->search_reach = 1u << (32 - clz(space->most_in_cell[whole->logarithmic]));
        for (uint cell = ITEM; cell < CELLS; cell += GROUP_ITEMS)
            cells[cell] = bin_before(space, whole->logarithmic, cell);
    }
}

SORT_KERNEL(sample_keys) {
    local sample_space space;
    if (call.count == 0)
        return;
    if (ITEM == 0)
        space.disordered = space.uneven = space.most_in_cell[0] = space.most_in_cell[1] = 0;
    place_guard(&space.tile);
    local_barrier();

    uint bins = call.first_bins;
    uint samples = min((uint)TILE_KEYS, bins * SAMPLES_PER_BIN);
    key rows[BLOCK_KEYS];
    draw_sample(&space, BUFFER(false), call, samples, rows);
    extent range = prepare_tile(&space.tile, rows, samples);
    sort_tile_keys(&space.tile, rows, samples, range);

    ramp even = ramp_over(range, bins);
    uint crowd = 2 * samples / bins + 8;
    for (uint i = ITEM; i + crowd < samples; i += GROUP_ITEMS)
        if (ramp_bin(even, space.tile.keys[SLOT(i)]) == ramp_bin(even, space.tile.keys[SLOT(i + crowd)]))
            atomic_or(&space.uneven, true);
    for (uint bin = ITEM; bin < bins; bin += GROUP_ITEMS)
        *counter_of(work, call, 0, 0, bin) = 0;
    list_splitters(&space, samples, bins, range, LIST(key, splitters));

    sort_segment whole = {
        .low = range.low, .high = range.high, .count = (uint)call.count, .bins = bins, .tiles = call.first_tiles};
    plan_search(&space, LIST(ushort, cells), &whole);
    if (ITEM == 0) {
        *LEVEL_LIST(sort_segment, segments, 0) = whole;
        *STATE = (sort_state){
            .segments = {1}, .tiles = {call.first_tiles}, .seems_sorted = call.stride && !space.disordered};
    }
    local_barrier();
}
