/* A group sorts the segments of a job side by side in one tile, each padded to fill its items' blocks.
 *
 * Every item sorts its block in registers. Where items can read each other's registers, bitonic merges join the blocks
 * of up to SHUFFLE_ITEMS. Merges in local memory do the rest. The time hardly depends on the keys.
 * -DSHUFFLE_ITEMS=a power of two, at most 32 */

/* Slot i of the tile, in a block that has this home, holds origin[i] if it comes before `end`, and else padding. */
typedef struct home {
    global stored *origin;
    uint end;
} __attribute__((aligned(16))) home;

typedef struct job_space {
    tile_space tile;
    home homes[GROUP_ITEMS];
} job_space;

INLINE home home_of_block(segments_job job, global const segments_span *spans, global stored *keys) {
    uint index = ITEM >> job.item_bits;
    uint first_slot = index * BLOCK_KEYS << job.item_bits;
    segments_span span = index < job.spans ? spans[job.first_span + index] : 0;
    return (home){keys + (span >> SEGMENTS_COUNT_BITS) - first_slot,
                  first_slot + (uint)span % (1 << SEGMENTS_COUNT_BITS)};
}

INLINE home home_of_row(local job_space *space, uint item, uint row) {
    return GROUP_ITEMS < BLOCK_KEYS ? space->homes[(row * GROUP_ITEMS + item) / BLOCK_KEYS]
                                    : (space->homes + item / BLOCK_KEYS)[row * GROUP_ITEMS / BLOCK_KEYS];
}

/* Keys cross to and from global memory in rows, so that neighbouring items touch neighbouring keys. */
INLINE void load_job(local job_space *space, sort_coding coding) {
    key rows[BLOCK_KEYS];
    stored padding = decode(coding, KEY_MAX);
    uint item = ITEM;
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        home from = home_of_row(space, item, i);
        rows[i] = (int)(from.end - item) > (int)(i * GROUP_ITEMS) ? (from.origin + item)[i * GROUP_ITEMS] : padding;
    }
    if (coding.flip | coding.bias) {
        UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
            rows[i] = encode(coding, rows[i]);
        }
    }
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        *ROW_KEY(&space->tile, i) = rows[i];
    }
}

INLINE void store_job(local job_space *space, sort_coding coding) {
    key rows[BLOCK_KEYS];
    decode_rows(&space->tile, coding, rows);
    uint item = ITEM;
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        home to = home_of_row(space, item, i);
        if ((int)(to.end - item) > (int)(i * GROUP_ITEMS))
            (to.origin + item)[i * GROUP_ITEMS] = (stored)rows[i];
    }
}

#if WARP_PTX

INLINE uint word_of_partner(uint word, uint lane_bits) {
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(lane_bits));
    return word;
}

/* Each key meets one of the item whose lane differs by `lane_bits`: at the same place, or at the `mirrored` one. */
INLINE void order_with_partner(key *block, uint lane_bits, bool mirrored, bool keeps_greater) {
    key theirs[BLOCK_KEYS];
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        key offered = block[mirrored ? BLOCK_KEYS - 1 - i : i];
        theirs[i] = word_of_partner((uint)offered, lane_bits);
#if KEY_BITS == 64
        theirs[i] |= (key)word_of_partner((uint)(offered >> 32), lane_bits) << 32;
#endif
    }
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        block[i] = (theirs[i] < block[i]) != keeps_greater ? theirs[i] : block[i];
    }
}

/* Joins the sorted blocks of `items` neighbours. */
INLINE void merge_in_registers(key *block, uint items) {
    for (uint run = 1; run < items; run *= 2) {
        order_with_partner(block, 2 * run - 1, true, ITEM & run);
        for (uint distance = run / 2; distance; distance /= 2)
            order_with_partner(block, distance, false, ITEM & distance);
        UNROLL for (uint distance = BLOCK_KEYS / 2; distance; distance /= 2) {
            UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
                if (!(i & distance))
                    order(block, i, i + distance);
            }
        }
    }
}

#define JOINED_ITEMS SHUFFLE_ITEMS
#define TEAM_ITEMS   32

#else

#define merge_in_registers(block, items)
#define JOINED_ITEMS 1
#define TEAM_ITEMS   1

#endif

INLINE void sort_job_keys(local job_space *space, uint items) {
    local tile_space *tile = &space->tile;
    uint start = ITEM * BLOCK_KEYS;
    uint joined = min(items, (uint)JOINED_ITEMS);
    uint leader = ITEM - ITEM % TEAM_ITEMS; /* if it has only padding, so have all that exchange keys with it */
    if (leader * BLOCK_KEYS < space->homes[leader].end) {
        key block[BLOCK_KEYS];
        load_block(tile, start, block);
        sort_16(block);
        merge_in_registers(block, joined);
        store_block(tile, start, block);
    }
    local_barrier();

    uint end = space->homes[ITEM].end;
    for (uint run = joined * BLOCK_KEYS; run < items * BLOCK_KEYS; run *= 2) {
        uint begin = start & ~(2 * run - 1);
        bool has_work = start < end && begin + run < end;
        key merged[BLOCK_KEYS] = {0};
        if (has_work)
            merge_block(tile, begin, begin + run, min(begin + 2 * run, end), start - begin, merged);
        local_barrier();
        if (has_work)
            store_block(tile, start, merged);
        local_barrier();
    }
}

/* By one item, straight from global memory. */
INLINE void sort_tiny(sort_coding coding, global stored *keys, uint count) {
    key block[TINY_KEYS];
    UNROLL for (uint i = 0; i < TINY_KEYS; i++) {
        block[i] = i < count ? keys[i] : 0;
    }
    UNROLL for (uint i = 0; i < TINY_KEYS; i++) {
        block[i] = i < count ? encode(coding, block[i]) : KEY_MAX;
    }
    UNROLL for (uint i = 0; i < TINY_KEYS; i += 4) {
        sort_4(block + i);
    }
    merge_8(block, 1);
    UNROLL for (uint i = 0; i < TINY_KEYS; i++) {
        if (i < count)
            keys[i] = decode(coding, block[i]);
    }
}

/* Also takes the tiny segments, and gives the verdict. */
SEGMENTS_KERNEL(sort_jobs) {
    local job_space space;
    if (get_global_id(0) == 0 && call.gives_verdict)
        *verdict = verdict_on(call, offsets, PLAN->first_bad_batch);
    bool may_sort = offsets_are_good(call, work);

    ulong segments = may_sort && PLAN->has_tiny ? call.segments : 0;
    for (ulong segment = get_global_id(0); segment < segments; segment += get_global_size(0)) {
        ulong begin = offset_of(call, offsets, segment);
        ulong count = offset_of(call, offsets, segment + 1) - begin;
        if (class_of(count) == TINY_CLASS)
            sort_tiny(call.coding, keys + call.key_offset + begin, (uint)count);
    }
    local_barrier();

    uint jobs = may_sort ? PLAN->jobs : 0;
    for (uint index = get_group_id(0); index < jobs; index += get_num_groups(0)) {
        segments_job job = JOBS[index];
        space.homes[ITEM] = home_of_block(job, SPANS, keys + call.key_offset);
        local_barrier();
        load_job(&space, call.coding);
        local_barrier();
        sort_job_keys(&space, 1 << job.item_bits);
        store_job(&space, call.coding);
        local_barrier();
    }
}
