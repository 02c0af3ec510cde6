/* A group sorts the spans of a job side by side in one tile, each padded to fill its items' blocks.
 *
 * Every item sorts its block in registers. Where items can read each other's registers, bitonic merges join the blocks
 * of up to SHUFFLE_ITEMS. Merges in local memory do the rest. The time hardly depends on the keys.
 * -DSHUFFLE_ITEMS=a power of two, at most 32 */

typedef struct job_space {
    tile_space tile;
    segments_span spans[GROUP_ITEMS];
} job_space;

INLINE uint span_count(segments_span span) {
    return (uint)span % (1 << SEGMENTS_COUNT_BITS);
}

/* The place of a slot of the tile within its span. */
INLINE uint within_span(uint slot, uint item_bits) {
    return slot & ((BLOCK_KEYS << item_bits) - 1);
}

INLINE void load_spans(local job_space *space, uint item_bits, sort_coding coding, global const stored *from) {
    key rows[BLOCK_KEYS];
    stored padding = decode(coding, KEY_MAX);
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        segments_span span = space->spans[ROW_INDEX(i) / BLOCK_KEYS >> item_bits];
        uint place = within_span(ROW_INDEX(i), item_bits);
        rows[i] = place < span_count(span) ? from[(span >> SEGMENTS_COUNT_BITS) + place] : padding;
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

INLINE void store_spans(local job_space *space, uint item_bits, sort_coding coding, global stored *to) {
    key rows[BLOCK_KEYS];
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        rows[i] = *ROW_KEY(&space->tile, i);
    }
    if (coding.flip | coding.bias) {
        UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
            rows[i] = decode(coding, rows[i]);
        }
    }
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        segments_span span = space->spans[ROW_INDEX(i) / BLOCK_KEYS >> item_bits];
        uint place = within_span(ROW_INDEX(i), item_bits);
        if (place < span_count(span))
            to[(span >> SEGMENTS_COUNT_BITS) + place] = (stored)rows[i];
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

/* Joins the sorted blocks of up to `items` neighbours. Returns how many it joined. */
INLINE uint merge_in_registers(key *block, uint items) {
    uint run = 1;
    for (; run < min(items, (uint)SHUFFLE_ITEMS); run *= 2) {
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
    return run;
}

#else

INLINE uint merge_in_registers(key *block, uint items) {
    return 1;
}

#endif

INLINE void sort_spans(local job_space *space, uint item_bits) {
    local tile_space *tile = &space->tile;
    uint start = ITEM * BLOCK_KEYS;
    key block[BLOCK_KEYS];
    load_block(tile, start, block);
    sort_16(block);
    uint run = BLOCK_KEYS * merge_in_registers(block, 1 << item_bits);
    store_block(tile, start, block);
    local_barrier();

    uint end = start - within_span(start, item_bits) + span_count(space->spans[ITEM >> item_bits]);
    for (; run < BLOCK_KEYS << item_bits; run *= 2) {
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

/* Takes the pieces, and then the jobs. A piece goes where the passes that follow will end in the keys. */
SEGMENTS_KERNEL(sort_jobs) {
    local job_space space;
    segments_state plan = call.offset_bytes ? *PLAN : (segments_state){0};
    if (get_global_id(0) == 0 && call.gives_verdict)
        *verdict = verdict_on(call, offsets, plan.first_bad_batch);
    uint tasks = plan.first_bad_batch == UINT_MAX ? plan.pieces + plan.jobs : 0;
    for (uint task = get_group_id(0); task < tasks; task += get_num_groups(0)) {
        uint item_bits = log2_up(GROUP_ITEMS);
        global stored *to = keys + call.keys_at;
        segments_span mine = 0;
        if (task < plan.pieces) {
            segments_piece piece = PIECES[task];
            ulong skipped = (ulong)piece.index * TILE_KEYS;
            mine = span_of(piece.begin + skipped, (uint)min(piece.count - skipped, (ulong)TILE_KEYS));
            to = piece.passes % 2 ? scratch : to;
        } else {
            segments_job job = JOBS[task - plan.pieces];
            item_bits = job.item_bits;
            mine = ITEM < job.spans ? SPANS[job.first_span + ITEM] : 0;
        }
        space.spans[ITEM] = mine;
        local_barrier();
        load_spans(&space, item_bits, call.coding, keys + call.keys_at);
        local_barrier();
        sort_spans(&space, item_bits);
        store_spans(&space, item_bits, call.coding, to);
        local_barrier();
    }
}
