/* Moves the pairs of a pass. A group puts one tile's keys in order in local memory and writes them out, and then does
 * the same with the values. */

typedef struct scatter_space {
    union {
        rank_space rank;
        key keys[TILE_KEYS];
        value values[TILE_KEYS];
    } staged;
    piece_list list;
    scan_space scan;
    uint ticket;
} scatter_space;

/* Past its end, a tile has `padding`. */
#define LOAD_ROWS(rows, from, part, padding)                                                                           \
    do {                                                                                                               \
        uint first_key = FIRST_KEY;                                                                                    \
        if (WARP_PTX && (part).count == TILE_KEYS) {                                                                   \
            FOR_ROWS(row) {                                                                                            \
                (rows)[row] = ((from) + (part).first + first_key)[row * TEAM_ITEMS];                                   \
            }                                                                                                          \
        } else {                                                                                                       \
            FOR_ROWS(row) {                                                                                            \
                bool is_held = (int)((part).count - first_key) > (int)(row * TEAM_ITEMS);                              \
                (rows)[row] = is_held ? ((from) + (part).first + first_key)[row * TEAM_ITEMS] : (padding);             \
            }                                                                                                          \
        }                                                                                                              \
    } while (0)

/* The padding is the greatest key, and so stays behind all the others. */
INLINE void load_keys(stable_call call, route path, global const stored *from, tile part, key *numbers) {
    key padding = path.is_first ? decode(call.coding, KEY_MAX) : (stored)KEY_MAX;
    LOAD_ROWS(numbers, from, part, padding);
    if (path.is_first) {
        FOR_ROWS(row) {
            numbers[row] = encode(call.coding, numbers[row]);
        }
    }
}

/* With nothing to read `from`, the values are the keys' indices. */
INLINE void load_values(global const value *from, tile part, value *carried) {
    if (from) {
        LOAD_ROWS(carried, from, part, 0);
    } else {
        FOR_ROWS(row) {
            carried[row] = part.first + FIRST_KEY + row * TEAM_ITEMS;
        }
    }
}

/* Registers have no room for the values until the keys are staged, but the cache has. */
INLINE void prefetch_values(global const value *from, tile part) {
#if WARP_PTX
    uint line_values = 128 / sizeof(value);
    for (uint i = ITEM * line_values; from && i < part.count; i += GROUP_ITEMS * line_values)
        __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(from + part.first + i));
#endif
}

/* From the teams' counts, finds the runs of this item's bins, and announces them. */
INLINE void find_runs(local scatter_space *space, run *runs, uint index, route path, global uchar *work,
                      stable_call call) {
    uint padding_bin = digit_of((stored)KEY_MAX, call.pass);
    uint total = 0; /* of pieces in the high half, and of keys in the low */
    FOR_OWN_BINS(bin) {
        uint padding = bin == padding_bin ? TILE_KEYS - tile_at(call, index).count : 0;
        runs[own].count = count_of_bin(&space->staged.rank, bin) - padding;
        announce_run(work, call, path, index, bin, runs[own].count);
        total += pieces_of(runs[own].count) << 16 | runs[own].count;
    }
    uint before = group_scan(&space->scan, total);
    FOR_OWN_BINS(bin) {
        runs[own].first_slot = (ushort)before;
        runs[own].first_piece = before >> 16;
        open_bin(&space->staged.rank, bin, runs[own].first_slot);
        before += pieces_of(runs[own].count) << 16 | runs[own].count;
    }
    if (ITEM == GROUP_ITEMS - 1)
        space->list.count = before >> 16;
    local_barrier();
}

/* Stages the keys as they are to be written, and gives each one's slot. */
INLINE void stage_keys(local scatter_space *space, key *numbers, uint *slots, run *runs, uint index, route path,
                       global uchar *work, stable_call call) {
    FOR_ROWS(row) {
        slots[row] = digit_of(comparable(call, numbers[row]), call.pass);
    }
    count_by_team(&space->staged.rank, slots);
    find_runs(space, runs, index, path, work, call);
    hand_out_slots(&space->staged.rank, slots);
    local_barrier();
    if (path.is_last) {
        FOR_ROWS(row) {
            numbers[row] = decode(call.coding, numbers[row]);
        }
    }
    FOR_ROWS(row) {
        space->staged.keys[slots[row]] = numbers[row];
    }
}

/* The indices of keys that are in order. */
INLINE void number_in_order(global value *to, tile part, bool widens) {
    for (uint i = ITEM; i < part.count; i += GROUP_ITEMS)
        if (widens)
            ((global ulong *)to)[part.first + i] = part.first + i;
        else
            to[part.first + i] = part.first + i;
}

STABLE_KERNEL(scatter_pairs) {
    local scatter_space space;
    if (call.count == 0)
        return;
    route path = route_of(call, SURVEY);
    global value *value_home = values + call.value_offset * (call.widens_indices ? 2 : 1);
    if (!(SURVEY & OUT_OF_ORDER) && call.pass == 0 && call.makes_indices)
        number_in_order(value_home, tile_at(call, get_group_id(0)), call.widens_indices);
    if (!path.runs)
        return;

    uint index = take_tile(&space.ticket, work, call);
    tile part = tile_at(call, index);
    global const value *value_source = path.is_first && call.makes_indices ? 0
                                       : path.goes_home                    ? value_scratch
                                                                           : value_home;
    key numbers[ITEM_KEYS];
    uint slots[ITEM_KEYS];
    run runs[ITEM_BINS] = {{0}};
    value carried[ITEM_KEYS];
    load_keys(call, path, KEY_SOURCE(path), part, numbers);
    prefetch_values(value_source, part);
    stage_keys(&space, numbers, slots, runs, index, path, work, call);
    load_values(value_source, part, carried);
    FOR_OWN_BINS(bin) {
        cut_run(&space.list, runs[own], place_run(work, call, path, index, bin, runs[own].count));
    }
    local_barrier();

    if (!(path.is_last && call.keeps_keys))
        write_keys(&space.list, space.staged.keys, path.goes_home ? KEY_HOME : key_scratch);
    local_barrier();
    FOR_ROWS(row) {
        space.staged.values[slots[row]] = carried[row];
    }
    local_barrier();
    if (VALUE_BITS == 32 && path.is_last && call.widens_indices)
        write_widened(&space.list, space.staged.values, (global ulong *)value_home);
    else
        write_values(&space.list, space.staged.values, path.goes_home ? value_home : value_scratch);
    local_barrier();
}
