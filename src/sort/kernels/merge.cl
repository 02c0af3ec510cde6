/* Merges sorted runs in global memory, a tile of output at a time, between the keys and the scratch. */

/* Two neighbouring runs. */
typedef struct run_pair {
    ulong begin, left_count, right_count;
} run_pair;

/* `run` is a multiple of a tile. */
INLINE run_pair pair_around(ulong place, ulong count, ulong run) {
    ulong begin = place - place % (2 * run);
    ulong left_count = min(run, count - begin);
    return (run_pair){begin, left_count, min(run, count - begin - left_count)};
}

/* Writes the tile at `start` of the pair's merge, which takes the left run's keys in [left_at, left_end). */
INLINE void merge_part(local tile_space *tile, sort_coding coding, global const stored *from, global stored *to,
                       run_pair pair, ulong start, ulong left_at, ulong left_end) {
    ulong rank = start - pair.begin;
    ulong remaining = pair.left_count + pair.right_count - rank;
    uint total = (uint)min((ulong)TILE_KEYS, remaining);
    uint lefts = (uint)((remaining > TILE_KEYS ? left_end : pair.left_count) - left_at);
    global const stored *left = from + pair.begin + left_at;
    global const stored *right = from + pair.begin + pair.left_count + (rank - left_at);
    merge_tile(tile, coding, left, right, lefts, total, to + start);
}

#define SEARCHED_TILES SORT_SEARCHED_TILES

typedef struct merge_space {
    tile_space tile;
    ulong left_shares[SEARCHED_TILES + 1];
    uint unsorted;
} merge_space;

/* `from` holds `count` keys in runs of `run`. Writes up to SEARCHED_TILES, from `first` on, of runs twice as long. */
INLINE void merge_tiles(local merge_space *space, sort_coding coding, global const stored *from, global stored *to,
                        ulong count, ulong run, ulong first) {
    for (uint i = ITEM; i <= SEARCHED_TILES; i += GROUP_ITEMS) {
        ulong start = min(first + i * TILE_KEYS, count - 1);
        run_pair pair = pair_around(start, count, run);
        space->left_shares[i] =
            next_left(coding, from + pair.begin, 0, pair.left_count, pair.right_count, start - pair.begin);
    }
    local_barrier();
    uint tiles = (uint)min((ulong)SEARCHED_TILES, (count - first + TILE_KEYS - 1) / TILE_KEYS);
    for (uint i = 0; i < tiles; i++) {
        ulong start = first + i * TILE_KEYS;
        merge_part(&space->tile, coding, from, to, pair_around(start, count, run), start, space->left_shares[i],
                   space->left_shares[i + 1]);
    }
}

/* A group completes each bin that was too large for one job, and so was sorted as several. Often they are in order as
 * they lie, being all one value. */
SORT_KERNEL(merge_jobs) {
    local merge_space space;
    uint merges = call.count ? STATE->merges : 0;
    for (uint index = get_group_id(0); index < merges; index += get_num_groups(0)) {
        sort_job job = LIST(sort_job, merges)[index];
        if (ITEM == 0)
            space.unsorted = false;
        local_barrier();
        global const stored *runs = JOB_BUFFER(job, false);
        for (ulong border = (ITEM + 1) * TILE_KEYS; border < job.count; border += GROUP_ITEMS * TILE_KEYS)
            if (encode(call.coding, runs[border - 1]) > encode(call.coding, runs[border]))
                atomic_or(&space.unsorted, true);
        local_barrier();

        bool in_scratch = false;
        for (ulong run = space.unsorted ? TILE_KEYS : job.count; run < job.count; run *= 2, in_scratch = !in_scratch) {
            for (ulong first = 0; first < job.count; first += SEARCHED_TILES * TILE_KEYS)
                merge_tiles(&space, call.coding, JOB_BUFFER(job, in_scratch), JOB_BUFFER(job, !in_scratch), job.count,
                            run, first);
            barrier(CLK_GLOBAL_MEM_FENCE);
        }
        for (uint start = 0; in_scratch && start < job.count; start += TILE_KEYS) {
            key rows[BLOCK_KEYS];
            load_rows(JOB_BUFFER(job, true) + start, job.count - start, rows);
            store_rows(rows, job.count - start, JOB_BUFFER(job, false) + start);
        }
        local_barrier();
    }
}

/* One pass over an input so long that it was sorted in pieces. Odd levels read the scratch. */
SORT_KERNEL(merge_pieces) {
    local merge_space space;
    for (ulong first = (ulong)get_group_id(0) * SEARCHED_TILES * TILE_KEYS; first < call.count;
         first += (ulong)get_num_groups(0) * SEARCHED_TILES * TILE_KEYS) {
        merge_tiles(&space, call.coding, BUFFER(call.level % 2), BUFFER(call.level % 2 == 0), call.count, call.run_keys,
                    first);
        local_barrier();
    }
}
