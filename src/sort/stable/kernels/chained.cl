/* Where each tile's keys of each digit go, on a device whose running groups all make progress. One reading of the keys
 * counts the digits of every pass. In a pass, each tile then posts its counts, and adds up those of the tiles before it
 * until it meets one that has posted its sum. Tiles are taken by ticket, so a group waits only for groups that run.
 * This also keeps neighbouring tiles in step, so that the parts of a sector that they share meet in the cache. */

#if PLACE_BITS == 64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define add_to_place atom_add
#else
#define add_to_place atomic_add
#endif

/* A notice is a number and a stage in one word, so it needs no fence. The stage counts on from pass to pass, and wraps
 * round: what one pass leaves as SUMMED, the next reads as BLANK. */
#define STAGE_MASK ((1u << STABLE_STAGE_BITS) - 1)
#define BLANK      0
#define COUNTED    1
#define SUMMED     2

/* Notices that are read at once, since each reading takes a round trip to the cache. */
#define LOOK_TILES 4

#define NOTICE(index, bin) (LIST(volatile place, notices) + (bin))[(size_t)(index)*STABLE_BINS]

/* Clears what count_digits adds to. */
STABLE_KERNEL(clear_counts) {
    for (size_t word = get_global_id(0); word < call.notices_at / sizeof(uint); word += get_global_size(0))
        ((global uint *)work)[word] = 0;
}

/* Adds up the place of the first key of each digit in each pass, surveys the keys, and blanks the notices. */
STABLE_KERNEL(count_digits) {
    local uint counts[KEY_BITS / 8 * STABLE_BINS];
    local uint survey;
    local scan_space scan;
    if (call.count == 0)
        return;
    FOR_OWN_BINS(bin) {
        for (uint pass = 0; pass < KEY_BITS / 8; pass++)
            counts[pass * STABLE_BINS + bin] = 0;
    }
    if (ITEM == 0)
        survey = 0;
    local_barrier();

    for (size_t i = get_global_id(0); i < (size_t)call.tiles * STABLE_BINS; i += get_global_size(0))
        LIST(place, notices)[i] = BLANK;
    tally job = {keys + call.key_offset, false, true, 0, KEY_BITS / 8, counts};
    sighting seen = start_sighting(call, job);
    place first = (place)get_group_id(0) * call.chunk_keys;
    tally_range(call, job, &seen, first, (uint)min((place)call.count - first, (place)call.chunk_keys));
    atomic_or(&survey, survey_of(seen));
    local_barrier();

    if (ITEM == 0)
        atomic_or(&SURVEY, survey);
    for (uint pass = 0; pass < KEY_BITS / 8; pass++) {
        uint total = 0;
        FOR_OWN_BINS(bin) {
            total += counts[pass * STABLE_BINS + bin];
        }
        uint lesser = group_scan(&scan, total);
        FOR_OWN_BINS(bin) {
            add_to_place(LIST(place, digit_places) + pass * STABLE_BINS + bin, (place)lesser);
            lesser += counts[pass * STABLE_BINS + bin];
        }
        local_barrier();
    }
}

INLINE uint take_tile(local uint *ticket, global uchar *work, stable_call call) {
    if (ITEM == 0)
        *ticket = atomic_inc(&((global stable_state *)work)->tickets[call.pass]);
    local_barrier();
    return *ticket;
}

INLINE place notice_of(route path, place number, uint stage) {
    return number << STABLE_STAGE_BITS | ((SUMMED * path.earlier_passes + stage) & STAGE_MASK);
}

INLINE uint stage_of(route path, place notice) {
    return ((uint)notice - SUMMED * path.earlier_passes) & STAGE_MASK;
}

/* The first tile has only a sum to post. */
INLINE void announce_run(global uchar *work, stable_call call, route path, uint index, uint bin, uint count) {
    NOTICE(index, bin) =
        index ? notice_of(path, count, COUNTED)
              : notice_of(path, LIST(place, digit_places)[call.pass * STABLE_BINS + bin] + count, SUMMED);
}

INLINE place place_run(global uchar *work, stable_call call, route path, uint index, uint bin, uint count) {
    if (index == 0)
        return LIST(place, digit_places)[call.pass * STABLE_BINS + bin];
    place sum = 0;
    uint stage = BLANK;
    for (int next = (int)index - 1; stage != SUMMED;) {
        place notices[LOOK_TILES];
        UNROLL for (int i = 0; i < LOOK_TILES; i++) {
            notices[i] = NOTICE(max(next - i, 0), bin);
        }
        stage = COUNTED;
        UNROLL for (int i = 0; i < LOOK_TILES; i++) {
            if (stage == COUNTED && (stage = stage_of(path, notices[i])) != BLANK) {
                sum += notices[i] >> STABLE_STAGE_BITS;
                next--;
            }
        }
    }
    NOTICE(index, bin) = notice_of(path, sum + count, SUMMED);
    return sum;
}
