/* Finds the hits of a window: each position at which a word starts, with the longest such word.
 *
 * In count_hits an item runs the automaton backwards over a chunk, from a word's length past its end. It counts the
 * hits, and notes the move with which it entered each block that has one. Once add_up has given each chunk its place
 * in the list, list_hits runs just those blocks again. */

#define NO_HITS UINT_MAX

/* A run of the automaton. */
typedef struct walk {
    uint move, hits;
} walk;

INLINE walk walk_vector(automaton machine, walk run, uint4 bytes) {
    UNROLL for (int i = 15; i >= 0; i--) {
        run.move = next_move(machine, run.move, byte_of(bytes, i));
        run.hits += run.move % 2;
    }
    return run;
}

/* For what lies across an end of the text, or of the positions that are searched. */
INLINE walk walk_bytes(automaton machine, walk run, global const uchar *text, match_call call, uint start, uint stop) {
    for (uint at = min(stop, call.end); at > max(start, call.from); at--) {
        run.move = next_move(machine, run.move, text[at - 1]);
        run.hits += run.move % 2 && at <= call.to;
    }
    return run;
}

INLINE uint move_before(automaton machine, global const uchar *text, match_call call, uint stop) {
    walk run = {0, 0};
    uint reach = stop + (call.tables.longest + 14) / 16 * 16;
    if (reach > call.end)
        return walk_bytes(machine, run, text, call, stop, reach).move;
    for (uint at = reach; at > stop; at -= 16)
        run = walk_vector(machine, run, load_text(text + at - 16));
    return run.move;
}

INLINE bool is_inside(match_call call, uint start) {
    return start >= call.from && start + MATCH_BLOCK_BYTES <= call.to;
}

INLINE walk walk_block(automaton machine, walk run, global const uchar *text, match_call call, uint start) {
    if (!is_inside(call, start))
        return walk_bytes(machine, run, text, call, start, start + MATCH_BLOCK_BYTES);
    uint4 vectors[MATCH_BLOCK_BYTES / 16];
    UNROLL for (int i = 0; i < MATCH_BLOCK_BYTES / 16; i++) {
        vectors[i] = load_text(text + start + 16 * i);
    }
    UNROLL for (int i = MATCH_BLOCK_BYTES / 16 - 1; i >= 0; i--) {
        run = walk_vector(machine, run, vectors[i]);
    }
    return run;
}

INLINE uint block_start(match_call call, uint chunk, uint block) {
    return (call.from / MATCH_BLOCK_BYTES + chunk * call.chunk_blocks + block) * MATCH_BLOCK_BYTES;
}

INLINE global uint *block_move(global uint *work, match_call call, uint chunk, uint block) {
    return work + call.block_moves_at + block * call.chunks + chunk;
}

INLINE uint count_chunk(automaton machine, global const uchar *text, global uint *work, match_call call, uint chunk) {
    walk run = {move_before(machine, text, call, block_start(call, chunk, call.chunk_blocks)), 0};
    for (uint block = call.chunk_blocks; block-- > 0;) {
        walk before = run;
        run = walk_block(machine, run, text, call, block_start(call, chunk, block));
        *block_move(work, call, chunk, block) = run.hits > before.hits ? before.move : NO_HITS;
    }
    return run.hits;
}

MATCH_KERNEL(count_hits) {
    local near_tables near;
    local scan_space scan;
    automaton machine = load_automaton(&near, tables, call);
    local_barrier();
    for (uint group = get_group_id(0); group * GROUP_ITEMS < call.chunks; group += get_num_groups(0)) {
        uint chunk = group * GROUP_ITEMS + ITEM;
        uint hits = chunk < call.chunks ? count_chunk(machine, text + call.base, work, call, chunk) : 0;
        uint end = group_scan(&scan, hits) + hits;
        if (chunk < call.chunks)
            work[call.chunk_ends_at + chunk] = end;
        if (ITEM == GROUP_ITEMS - 1)
            work[call.chunk_sums_at + group] = end;
        local_barrier();
    }
}

/* Puts the hit before `*place` in the list, if the batch covers that. It has a state, until settle_hits. */
INLINE void list_hit(global uint *batch, match_call call, uint *place, uint position, uint move) {
    if (move % 2 && --*place - call.first_hit < call.hits)
        ((global uint2 *)batch)[*place - call.first_hit] = (uint2)(position, move / 2);
}

INLINE void list_block(automaton machine, global const uchar *text, global uint *batch, match_call call, uint start,
                       uint move, uint *place) {
    if (is_inside(call, start)) {
        _Pragma("unroll 1") for (uint at = start + MATCH_BLOCK_BYTES; at > start; at -= 16) {
            uint4 bytes = load_text(text + at - 16);
            UNROLL for (int i = 15; i >= 0; i--) {
                move = next_move(machine, move, byte_of(bytes, i));
                list_hit(batch, call, place, at - 16 + i, move);
            }
        }
        return;
    }
    for (uint at = min(start + MATCH_BLOCK_BYTES, call.end); at > max(start, call.from); at--) {
        move = next_move(machine, move, text[at - 1]);
        list_hit(batch, call, place, at - 1, at <= call.to ? move : 0);
    }
}

MATCH_KERNEL(list_hits) {
    local near_tables near;
    automaton machine = load_automaton(&near, tables, call);
    local_barrier();
    for (uint chunk = get_global_id(0); chunk < call.chunks; chunk += get_global_size(0)) {
        uint before_group = work[call.chunk_sums_at + chunk / GROUP_ITEMS];
        uint first = before_group + (ITEM ? work[call.chunk_ends_at + chunk - 1] : 0);
        uint place = before_group + work[call.chunk_ends_at + chunk];
        if (first >= call.first_hit + call.hits)
            break;
        /* Each item skips to its next block with hits, so that neighbours run theirs at the same time. */
        for (uint block = call.chunk_blocks; place > max(first, call.first_hit);) {
            uint move;
            do
                move = *block_move(work, call, chunk, --block);
            while (move == NO_HITS);
            list_block(machine, text + call.base, batch, call, block_start(call, chunk, block), move, &place);
        }
    }
}

/* One group turns sums into the sums before each. */
MATCH_KERNEL(add_up) {
    local scan_space scan;
    global uint *sums = work + call.sums_at;
    uint share = (call.sum_count + GROUP_ITEMS - 1) / GROUP_ITEMS;
    uint stop = min((ITEM + 1) * share, call.sum_count);
    uint total = 0;
    for (uint i = ITEM * share; i < stop; i++)
        total += sums[i];
    uint before = group_scan(&scan, total);
    for (uint i = ITEM * share; i < stop; i++) {
        uint sum = sums[i];
        sums[i] = before;
        before += sum;
    }
    if (ITEM == GROUP_ITEMS - 1 && call.chunks)
        STATE->sum = before;
}
