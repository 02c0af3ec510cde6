/* The last step of every key: a group sorts each job that the partitions left, and writes it out decoded. */

SORT_KERNEL(finish_jobs) {
    local tile_space tile;
    uint jobs = call.levels ? STATE->jobs : call.count != 0;
    for (uint index = get_group_id(0); index < jobs; index += get_num_groups(0)) {
        sort_job job = {0, (uint)call.count, false, false};
        if (call.levels)
            job = LIST(sort_job, jobs)[index];

        global const stored *from = BUFFER(job.from_scratch) + job.begin + ITEM;
        key rows[BLOCK_KEYS];
        UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
            rows[i] = ROW_INDEX(i) < job.count ? from[i * GROUP_ITEMS] : 0;
        }
        if (!call.levels) {
            UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
                rows[i] = encode(call.coding, rows[i]);
            }
        }

        extent range = prepare_tile(&tile, rows, job.count);
        global stored *to = BUFFER(job.to_scratch) + job.begin;
        if (range.low == range.high) {
            for (uint i = ITEM; i < job.count; i += GROUP_ITEMS)
                to[i] = decode(call.coding, range.low);
        } else {
            sort_tile_keys(&tile, rows, job.count, range);
            write_tile(&tile, job.count, call.coding, to);
        }
        local_barrier();
    }
}
