/* Where each tile's keys of each digit go. A group counts a chunk of tiles, and a group for each digit then sums over
 * the chunks. No group waits for another. */

/* A survey has a bit for each byte in which some key differs from the very first, and this one. */
#define OUT_OF_ORDER (1u << 8)

INLINE bool has_descent(stable_call call, global const stored *from, tile part, const key *numbers) {
    bool descends = false;
    FOR_ROWS(row) {
        place index = part.first + min(FIRST_KEY + row * TEAM_ITEMS, part.count - 1);
        key before = encode(call.coding, from[index ? index - 1 : 0]);
        descends |= comparable(call, before) > comparable(call, numbers[row]);
    }
    return descends;
}

INLINE uint survey_of(key differing_bits, bool descends) {
    uint survey = descends ? OUT_OF_ORDER : 0;
    for (uint byte = 0; byte < KEY_BITS / 8; byte++)
        survey |= (uint)((uchar)(differing_bits >> 8 * byte) != 0) << byte;
    return survey;
}

/* Leaves, for each tile and digit, how many keys of the digit the chunk has before that tile; and for each digit and
 * chunk, how many of the chunk's keys have a lesser digit. The first pass also surveys the keys. */
STABLE_KERNEL(count_digits) {
    local uint counts[STABLE_BINS];
    local uint survey;
    local scan_space scan;
    if (call.count == 0)
        return;
    route path = route_of(call.pass ? MOVES : 1, call.pass);
    if (!path.runs)
        return;
    FOR_OWN_BINS(bin) {
        counts[bin] = 0;
    }
    if (ITEM == 0)
        survey = 0;
    local_barrier();

    global const stored *from = KEY_SOURCE(path);
    key very_first = comparable(call, encode(call.coding, from[0]));
    key differing_bits = 0;
    bool descends = false;
    uint chunk = get_group_id(0);
    for (uint index = chunk * call.chunk_tiles; index < min((chunk + 1) * call.chunk_tiles, call.tiles); index++) {
        tile part = tile_at(call, index);
        key numbers[ITEM_KEYS];
        LOAD_ROWS(numbers, from, part);
        FOR_OWN_BINS(bin) {
            LIST(uint, tile_counts)[(size_t)index * STABLE_BINS + bin] = counts[bin];
        }
        local_barrier();
        if (path.is_first)
            encode_rows(call.coding, numbers);
        if (call.pass == 0) {
            FOR_ROWS(row) {
                differing_bits |= comparable(call, numbers[row]) ^ very_first;
            }
            descends = descends || has_descent(call, from, part, numbers);
        }
        pad_rows(part, numbers);
        FOR_ROWS(row) {
            atomic_inc(&counts[digit_of(call, numbers[row])]);
        }
        local_barrier();
    }

    atomic_or(&survey, survey_of(differing_bits, descends));
    uint total = 0;
    FOR_OWN_BINS(bin) {
        total += counts[bin];
    }
    uint lesser = group_scan(&scan, total);
    FOR_OWN_BINS(bin) {
        LIST(uint, chunk_counts)[bin * call.chunks + chunk] = lesser;
        lesser += counts[bin];
    }
    if (ITEM == GROUP_ITEMS - 1) {
        LIST(uint, chunk_counts)[STABLE_BINS * call.chunks + chunk] = lesser;
        LIST(uint, surveys)[chunk] = survey;
    }
    local_barrier();
}

INLINE uint moves_for(stable_call call, uint survey) {
    uint moves = survey & OUT_OF_ORDER ? survey - OUT_OF_ORDER : 0;
    /* To end where they began, keys move an even number of times. The first pass that is left out makes the copy. */
    return call.keeps_keys || popcount(moves) % 2 == 0 ? moves : moves | (moves + 1);
}

INLINE place scan_places(local scan_space *space, place count) {
#if PLACE_BITS == 64
    place high = group_scan(space, (uint)(count >> 16));
    local_barrier();
    return (high << 16) + group_scan(space, (ushort)count);
#else
    return group_scan(space, count);
#endif
}

/* Group d gives each chunk the place of its first key of digit d. Before that come the keys of lesser digits in all the
 * chunks, and those of digit d in the earlier ones. The first pass also decides which passes run. */
STABLE_KERNEL(plan_places) {
    local scan_space scans[2];
    local place all_lesser;
    local uint survey;
    if (call.count == 0 || (call.pass && !route_of(MOVES, call.pass).runs))
        return;
    if (ITEM == 0)
        survey = 0;
    local_barrier();

    uint bin = get_group_id(0);
    bool decides = call.pass == 0 && bin == 0;
    global const uint *lesser = LIST(uint, chunk_counts) + bin * call.chunks;
    global const uint *at_most = lesser + call.chunks;
    uint share = (call.chunks + GROUP_ITEMS - 1) / GROUP_ITEMS;
    uint begin = ITEM * share;
    uint end = min(begin + share, call.chunks);
    place lesser_keys = 0;
    place equal_keys = 0;
    for (uint chunk = begin; chunk < end; chunk++) {
        lesser_keys += lesser[chunk];
        equal_keys += at_most[chunk] - lesser[chunk];
        if (decides)
            atomic_or(&survey, LIST(uint, surveys)[chunk]);
    }
    place next = scan_places(&scans[0], equal_keys);
    lesser_keys += scan_places(&scans[1], lesser_keys);
    if (ITEM == GROUP_ITEMS - 1)
        all_lesser = lesser_keys;
    local_barrier();

    next += all_lesser;
    for (uint chunk = begin; chunk < end; chunk++) {
        LIST(place, chunk_places)[chunk * STABLE_BINS + bin] = next;
        next += at_most[chunk] - lesser[chunk];
    }
    if (decides && ITEM == 0)
        MOVES = moves_for(call, survey);
    local_barrier();
}
