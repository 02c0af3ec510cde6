/* A merge sort of all the long segments at once, between the keys and the scratch. A group sorts one piece, or makes
 * one piece of a merge's output, so a single segment keeps the whole device busy. */

/* A search in global memory takes longer than merging a piece does, so a group makes those of many pieces at once. */
#define SEARCHED_PIECES (GROUP_ITEMS < 64 ? (GROUP_ITEMS + 1) / 2 : 32)

/* Where a piece's segment lies when so many passes are left. */
INLINE global stored *segment_before(uint passes, segments_piece piece, segments_call call, global stored *keys,
                                     global stored *scratch) {
    return (passes % 2 ? scratch : keys + call.key_offset) + piece.begin;
}

INLINE ulong piece_start(segments_piece piece) {
    return (ulong)piece.index * TILE_KEYS;
}

INLINE uint piece_keys(segments_piece piece) {
    return (uint)min(piece.count - piece_start(piece), (ulong)TILE_KEYS);
}

SEGMENTS_KERNEL(sort_pieces) {
    local tile_space tile;
    place_guard(&tile);
    uint pieces = offsets_are_good(call, work) ? PLAN->pieces : 0;
    for (uint index = get_group_id(0); index < pieces; index += get_num_groups(0)) {
        segments_piece piece = PIECES[index];
        uint count = piece_keys(piece);
        global const stored *from = keys + call.key_offset + piece.begin + piece_start(piece);
        global stored *to = segment_before(piece.passes, piece, call, keys, scratch) + piece_start(piece);
        key rows[BLOCK_KEYS];
        load_runs(from, from, 0, count, rows);
        encode_and_pad(call.coding, count, rows);
        sort_tile_keys(&tile, rows, count, prepare_tile(&tile, rows, count));
        write_tile(&tile, count, call.coding, to);
        local_barrier();
    }
}

/* A place in a merge: the next key of each run. */
typedef struct cut {
    global const stored *left, *right;
} cut;

typedef struct merge_space {
    tile_space tile;
    cut cuts[SEARCHED_PIECES][2]; /* at the start and at the end of a piece; both NULL if it takes no part */
    global stored *outputs[SEARCHED_PIECES];
} merge_space;

/* Where the merge of a segment's two runs from `begin` on stands when it is about to write the segment's key `rank`. */
INLINE cut find_cut(sort_coding coding, global const stored *segment, ulong count, ulong begin, ulong run, ulong rank) {
    ulong middle = min(begin + run, count);
    ulong left = next_left(coding, segment, begin, middle, min(run, count - middle), rank);
    return (cut){segment + left, segment + middle + rank - left};
}

INLINE void merge_piece(local tile_space *tile, sort_coding coding, cut start, cut end, global stored *to) {
    uint lefts = (uint)(end.left - start.left);
    merge_tile(tile, coding, start.left, start.right, lefts, lefts + (uint)(end.right - start.right), to);
}

/* A pass has a share for each group of the launch: piece `first`, and those at that stride after it. */
INLINE void merge_share(local merge_space *space, segments_call call, global stored *keys, global stored *scratch,
                        global uchar *work, uint pass, uint first) {
    uint stride = (uint)get_num_groups(0);
    for (uint pieces = PLAN->pieces; first < pieces; first += SEARCHED_PIECES * stride) {
        for (uint i = ITEM; i < 2 * SEARCHED_PIECES; i += GROUP_ITEMS) {
            uint index = first + i / 2 * stride;
            segments_piece piece = index < pieces ? PIECES[index] : (segments_piece){0};
            ulong run = (ulong)TILE_KEYS << pass, start = piece_start(piece);
            cut found = {0, 0};
            if (pass < piece.passes)
                found = find_cut(call.coding, segment_before(piece.passes - pass, piece, call, keys, scratch),
                                 piece.count, start & ~(2 * run - 1), run, start + i % 2 * piece_keys(piece));
            space->cuts[i / 2][i % 2] = found;
            if (i % 2)
                space->outputs[i / 2] = segment_before(piece.passes - pass - 1, piece, call, keys, scratch) + start;
        }
        local_barrier();
        for (uint i = 0; i < SEARCHED_PIECES; i++) {
            if (space->cuts[i][0].left)
                merge_piece(&space->tile, call.coding, space->cuts[i][0], space->cuts[i][1], space->outputs[i]);
            local_barrier();
        }
    }
}

#if WARP_PTX

/* What the group wrote before the last barrier reaches the device, and what it reads after the next is fresh. */
INLINE void device_fence(void) {
    __asm__ volatile("fence.acq_rel.gpu;" ::: "memory");
}

/* Makes every pass. Shares are claimed, not dealt, so a group waits only for those that are running. */
SEGMENTS_KERNEL(merge_pieces) {
    local merge_space space;
    local uint share;
    uint passes = offsets_are_good(call, work) ? PLAN->passes : 0;
    for (uint pass = 0; pass < passes;) {
        if (ITEM == 0) {
            share = atomic_inc(&PLAN->claimed[pass]);
            while (pass && *(volatile global uint *)&PLAN->finished[pass - 1] < get_num_groups(0))
                continue;
            device_fence();
        }
        local_barrier();
        uint mine = share;
        local_barrier();
        if (mine >= get_num_groups(0)) {
            pass++;
            continue;
        }
        merge_share(&space, call, keys, scratch, work, pass, mine);
        if (ITEM == 0) {
            device_fence();
            atomic_inc(&PLAN->finished[pass]);
        }
    }
}

#else

/* Makes one pass. */
SEGMENTS_KERNEL(merge_pieces) {
    local merge_space space;
    if (offsets_are_good(call, work) && call.pass < PLAN->passes)
        merge_share(&space, call, keys, scratch, work, call.pass, get_group_id(0));
    local_barrier();
}

#endif
