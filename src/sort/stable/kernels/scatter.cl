/* Moves the pairs of a pass. A group puts one tile's keys in order in local memory and writes them out, a run for each
 * digit, and then does the same with the values. */

typedef struct scatter_space {
    union {
        rank_space rank;
        key keys[TILE_KEYS];
        value values[TILE_KEYS];
    } staged;
    place shifts[STABLE_BINS]; /* from a key's slot to its place in the output */
    scan_space scan;
} scatter_space;

INLINE void find_slots(local scatter_space *space, const key *numbers, uint *slots, global uchar *work,
                       stable_call call) {
    uint index = get_group_id(0);
    FOR_OWN_BINS(bin) {
        space->shifts[bin] = LIST(place, chunk_places)[index / call.chunk_tiles * STABLE_BINS + bin] +
                             LIST(uint, tile_counts)[(size_t)index * STABLE_BINS + bin];
    }
    FOR_ROWS(row) {
        slots[row] = digit_of(call, numbers[row]);
    }
    count_by_team(&space->staged.rank, slots);
    scan_teams(&space->staged.rank, &space->scan);
    FOR_OWN_BINS(bin) {
        space->shifts[bin] -= space->staged.rank.next[0][bin];
    }
    local_barrier();
    hand_out_slots(&space->staged.rank, slots);
    local_barrier();
}

INLINE void write_value(global value *to, place index, value carried, bool widens) {
    if (VALUE_BITS == 32 && widens)
        ((global ulong *)to)[index] = carried;
    else
        to[index] = carried;
}

STABLE_KERNEL(scatter_pairs) {
    local scatter_space space;
    if (call.count == 0)
        return;
    route path = route_of(MOVES, call.pass);
    tile part = tile_at(call, get_group_id(0));
    global value *value_home = values + call.value_offset * (call.widens_indices ? 2 : 1);
    if (MOVES == 0 && call.pass == 0 && call.makes_indices)
        for (uint i = ITEM; i < part.count; i += GROUP_ITEMS)
            write_value(value_home, part.first + i, part.first + i, call.widens_indices);
    if (!path.runs)
        return;

    key numbers[ITEM_KEYS];
    LOAD_ROWS(numbers, KEY_SOURCE(path), part);
    if (path.is_first)
        encode_rows(call.coding, numbers);
    pad_rows(part, numbers);
    uint slots[ITEM_KEYS];
    find_slots(&space, numbers, slots, work, call);
    FOR_ROWS(row) {
        space.staged.keys[slots[row]] = numbers[row];
    }
    value carried[ITEM_KEYS];
    if (path.is_first && call.makes_indices) {
        FOR_ROWS(row) {
            carried[row] = part.first + FIRST_KEY + row * TEAM_ITEMS;
        }
    } else {
        LOAD_ROWS(carried, path.goes_home ? value_scratch : value_home, part);
    }
    local_barrier();

    global stored *key_target = path.goes_home ? KEY_HOME : key_scratch;
    place places[ITEM_KEYS];
    FOR_ROWS(row) {
        key number = (space.staged.keys + ITEM)[row * GROUP_ITEMS];
        places[row] = space.shifts[digit_of(call, number)] + ITEM + row * GROUP_ITEMS;
        if (in_row(row, part.count) && !(path.is_last && call.keeps_keys))
            key_target[places[row]] = path.is_last ? decode(call.coding, number) : (stored)number;
    }
    local_barrier();
    FOR_ROWS(row) {
        space.staged.values[slots[row]] = carried[row];
    }
    local_barrier();
    FOR_ROWS(row) {
        if (in_row(row, part.count))
            write_value(path.goes_home ? value_home : value_scratch, places[row],
                        (space.staged.values + ITEM)[row * GROUP_ITEMS], path.is_last && call.widens_indices);
    }
    local_barrier();
}
