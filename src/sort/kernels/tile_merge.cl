/* One work-group writes a tile of the merge of two sorted runs in global memory. Runs hold keys as the caller does. */

/* The left run is [begin, middle) of `keys`, and the right run follows it. Their merge takes their place. Where in the
 * left run it stands when it is about to write the key at `place`. */
INLINE ulong next_left(sort_coding coding, global const stored *keys, ulong begin, ulong middle, ulong right_count,
                       ulong place) {
    ulong least = max(begin, sub_sat(place, right_count));
    for (ulong most = min(place, middle); least < most;) {
        ulong taken = (least + most) / 2;
        if (encode(coding, keys[taken]) <= encode(coding, keys[middle + place - 1 - taken]))
            least = taken + 1;
        else
            most = taken;
    }
    return least;
}

/* The first `lefts` of `count` keys come from `left`, and the others from the same places of `right`. */
INLINE void load_runs(global const stored *left, global const stored *right, uint lefts, uint count, key *rows) {
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        rows[i] = in_row(i, count) ? ((in_row(i, lefts) ? left : right) + ITEM)[i * GROUP_ITEMS] : 0;
    }
}

/* Merges `count` keys, of which `lefts` start at `left` and the others at `right`. */
INLINE void merge_tile(local tile_space *tile, sort_coding coding, global const stored *left,
                       global const stored *right, uint lefts, uint count, global stored *to) {
    key block[BLOCK_KEYS];
    load_runs(left, right - lefts, lefts, count, block);
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        *ROW_KEY(tile, i) = encode(coding, block[i]);
    }
    local_barrier();
    if (ITEM * BLOCK_KEYS < count)
        merge_block(tile, 0, lefts, count, ITEM * BLOCK_KEYS, block);
    local_barrier();
    store_block(tile, ITEM * BLOCK_KEYS, block);
    local_barrier();
    write_tile(tile, count, coding, to);
    local_barrier();
}
