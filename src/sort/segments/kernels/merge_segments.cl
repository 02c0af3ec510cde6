/* One pass of a merge sort over all the long segments at once, between the keys and the scratch. A group makes one
 * piece of the output, so a single segment keeps the whole device busy. */

/* This many items look for each end of a piece together. */
#if WARP_PTX
#define PROBES               32
#define probes_that(succeed) warp_sum(succeed)
#else
#define PROBES               1
#define probes_that(succeed) (succeed)
#endif

typedef struct merge_space {
    tile_space tile;
    ulong left_shares[2]; /* at the piece's start, and at its end */
} merge_space;

/* Two sorted runs, one after the other. */
typedef struct runs {
    global const stored *keys;
    ulong left_count, right_count;
} runs;

/* How many of the first `rank` keys of the merge come from the left run. */
INLINE ulong left_share(sort_coding coding, runs from, ulong rank) {
    global const stored *right = from.keys + from.left_count;
    ulong least = sub_sat(rank, from.right_count);
    for (ulong most = min(rank, from.left_count); least < most;) {
        ulong stride = (most - least) / (PROBES + 1) + 1;
        ulong taken = least + (ITEM % PROBES + 1) * stride - 1;
        least += stride * probes_that(taken < most &&
                                      encode(coding, from.keys[taken]) <= encode(coding, right[rank - 1 - taken]));
        most = min(most, least + stride - 1);
    }
    return least;
}

/* Writes the `count` keys from `rank` on of the merge. */
INLINE void merge_piece(local merge_space *space, sort_coding coding, runs from, ulong rank, uint count,
                        global stored *to) {
    local tile_space *tile = &space->tile;
    for (uint end = ITEM / PROBES; end < 2; end += GROUP_ITEMS / PROBES) {
        ulong share = left_share(coding, from, rank + end * count);
        if (ITEM % PROBES == 0)
            space->left_shares[end] = share;
    }
    local_barrier();
    uint lefts = (uint)(space->left_shares[1] - space->left_shares[0]);
    global const stored *left = from.keys + space->left_shares[0];
    global const stored *right = from.keys + from.left_count + rank - space->left_shares[1];

    key block[BLOCK_KEYS];
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        block[i] = in_row(i, count) ? (in_row(i, lefts) ? left : right)[ROW_INDEX(i)] : 0;
    }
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

SEGMENTS_KERNEL(merge_segments) {
    local merge_space space;
    segments_state plan = call.offset_bytes ? *PLAN : (segments_state){0};
    uint pieces = plan.first_bad_batch == UINT_MAX && call.pass < plan.passes ? plan.pieces : 0;
    ulong run = (ulong)TILE_KEYS << call.pass;
    for (uint task = get_group_id(0); task < pieces; task += get_num_groups(0)) {
        segments_piece piece = PIECES[task];
        if (call.pass < piece.passes) {
            bool from_scratch = (piece.passes - call.pass) % 2;
            ulong start = (ulong)piece.index * TILE_KEYS;
            ulong begin = start & ~(2 * run - 1);
            ulong left_count = min(run, piece.count - begin);
            runs from = {(from_scratch ? scratch : keys + call.keys_at) + piece.begin + begin, left_count,
                         min(run, piece.count - begin - left_count)};
            merge_piece(&space, call.coding, from, start - begin, (uint)min((ulong)TILE_KEYS, piece.count - start),
                        (from_scratch ? keys + call.keys_at : scratch) + piece.begin + start);
        }
        local_barrier();
    }
}
