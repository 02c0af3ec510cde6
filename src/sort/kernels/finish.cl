/* The last step of every key: a group sorts it among its neighbours, and writes it out decoded. */

INLINE void load_rows(global const stored *from, uint count, key *rows) {
    from += ITEM;
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        rows[i] = in_row(i, count) ? from[i * GROUP_ITEMS] : KEY_MAX;
    }
}

/* Takes the jobs that the partitions left. */
SORT_KERNEL(finish_jobs) {
    local tile_space tile;
    place_guard(&tile);
    uint jobs = call.count ? STATE->jobs : 0;
    for (uint index = get_group_id(0); index < jobs; index += get_num_groups(0)) {
        sort_job job = LIST(sort_job, jobs)[index];
        key rows[BLOCK_KEYS];
        load_rows(JOB_BUFFER(job, job.in_scratch), job.count, rows);
        extent range = prepare_tile(&tile, rows, job.count);
        global stored *to = JOB_BUFFER(job, false);
        /* Equal keys would queue for one counter. The shortcut's shape is too much for PoCL 5, which aborts. */
        if (WARP_PTX && range.low == range.high) {
            _Pragma("unroll 1") for (uint i = ITEM; i < job.count; i += GROUP_ITEMS) to[i] =
                decode(call.coding, range.low);
        } else {
            sort_tile_keys(&tile, rows, job.count, range);
            write_tile(&tile, job.count, call.coding, to);
        }
        local_barrier();
    }
}

/* The whole sort, if the keys fit one tile. */
SORT_KERNEL(sort_short) {
    local tile_space tile;
    uint count = (uint)call.count;
    if (count == 0)
        return;
    place_guard(&tile);
    key rows[BLOCK_KEYS];
    load_rows(keys + call.offset, count, rows);
    encode_and_pad(call.coding, count, rows);
    sort_tile_keys(&tile, rows, count, prepare_tile(&tile, rows, count));
    write_tile(&tile, count, call.coding, keys + call.offset);
    local_barrier();
}
