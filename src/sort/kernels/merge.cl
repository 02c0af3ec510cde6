/* Merges sorted runs in global memory, a tile of output at a time, between the keys and the scratch. */

/* How many of the first `rank` keys of the merge come from the left run. */
INLINE ulong left_share(sort_coding coding, global const stored *left, ulong left_count, ulong right_count,
                        ulong rank) {
    global const stored *right = left + left_count;
    ulong least = sub_sat(rank, right_count);
    for (ulong most = min(rank, left_count); least < most;) {
        ulong taken = (least + most) / 2;
        if (encode(coding, left[taken]) <= encode(coding, right[rank - 1 - taken]))
            least = taken + 1;
        else
            most = taken;
    }
    return least;
}

/* `from` holds `count` keys in runs of `run`. Writes the tile at `start` of the runs of twice that length. */
INLINE void merge_tile(local tile_space *tile, sort_coding coding, global const stored *from, global stored *to,
                       ulong count, ulong run, ulong start) {
    ulong begin = start - start % (2 * run);
    ulong left_count = min(run, count - begin);
    ulong right_count = min(run, count - begin - left_count);
    uint total = (uint)min((ulong)TILE_KEYS, count - start);
    ulong rank = start - begin;
    ulong left_at = left_share(coding, from + begin, left_count, right_count, rank);
    uint lefts = (uint)(left_share(coding, from + begin, left_count, right_count, rank + total) - left_at);
    ulong right_at = left_count + rank - left_at;

    key block[BLOCK_KEYS];
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        uint index = ROW_INDEX(i);
        block[i] = index < total ? from[begin + (index < lefts ? left_at + index : right_at + index - lefts)] : 0;
    }
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        *ROW_KEY(tile, i) = encode(coding, block[i]);
    }
    local_barrier();
    if (ITEM * BLOCK_KEYS < total)
        merge_block(tile, 0, lefts, total, ITEM * BLOCK_KEYS, block);
    local_barrier();
    store_block(tile, ITEM * BLOCK_KEYS, block);
    local_barrier();
    write_tile(tile, total, coding, to + start);
    local_barrier();
}

/* A group completes each bin that was too large for one job, and so was sorted as several.
 * They were put where an even number of passes, or an odd one, ends in the keys. */
SORT_KERNEL(merge_jobs) {
    local tile_space tile;
    uint merges = call.count ? STATE->merges : 0;
    for (uint index = get_group_id(0); index < merges; index += get_num_groups(0)) {
        sort_job job = LIST(sort_job, merges)[index];
        bool from_scratch = job.from_scratch;
        for (ulong run = TILE_KEYS; run < job.count; run *= 2, from_scratch = !from_scratch) {
            for (uint start = 0; start < job.count; start += TILE_KEYS)
                merge_tile(&tile, call.coding, BUFFER(from_scratch) + job.begin, BUFFER(!from_scratch) + job.begin,
                           job.count, run, start);
            barrier(CLK_GLOBAL_MEM_FENCE);
        }
    }
}

/* One pass over an input so long that it was sorted in pieces. Odd levels read the scratch. */
SORT_KERNEL(merge_pieces) {
    local tile_space tile;
    for (ulong start = (ulong)get_group_id(0) * TILE_KEYS; start < call.count;
         start += (ulong)get_num_groups(0) * TILE_KEYS)
        merge_tile(&tile, call.coding, BUFFER(call.level % 2), BUFFER(call.level % 2 == 0), call.count, call.run_keys,
                   start);
}
