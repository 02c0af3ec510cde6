/* The least and the greatest key in a work-group. */

typedef struct group_space {
    scan_space scan;
    extent extents[WARP_PTX ? GROUP_ITEMS / 32 : GROUP_ITEMS];
} group_space;

#if WARP_PTX

INLINE extent warp_extent(extent range) {
#if KEY_BITS == 64
    uint low = warp_min(range.low >> 32);
    uint high = warp_max(range.high >> 32);
    return (extent){upsample(low, warp_min(range.low >> 32 == low ? (uint)range.low : UINT_MAX)),
                    upsample(high, warp_max(range.high >> 32 == high ? (uint)range.high : 0))};
#else
    return (extent){warp_min(range.low), warp_max(range.high)};
#endif
}

INLINE extent group_extent(local group_space *space, extent range) {
    range = warp_extent(range);
    if (LANE == 0)
        space->extents[ITEM / 32] = range;
    local_barrier();
    return warp_extent(space->extents[LANE % WARPS]);
}

#else

INLINE extent group_extent(local group_space *space, extent range) {
    space->extents[ITEM] = range;
    local_barrier();
    if (ITEM < ROWS) {
        for (uint i = ITEM + ROWS; i < GROUP_ITEMS; i += ROWS)
            range = widen(range, space->extents[i].low, space->extents[i].high);
        space->extents[ITEM] = range;
    }
    local_barrier();
    for (uint row = 0; row < ROWS; row++)
        range = widen(range, space->extents[row].low, space->extents[row].high);
    return range;
}

#endif
