/* The least and the greatest of some keys: dividing that extent into bins, and finding it for a work-group. */

#define EXTRA_BITS (8 * (uint)sizeof(key) - 32)

typedef struct extent {
    key low, high;
} extent;

#define EMPTY_EXTENT ((extent){KEY_MAX, 0})

INLINE extent widen(extent range, key low, key high) {
    return (extent){min(range.low, low), max(range.high, high)};
}

/* Divides an extent into bins of equal width. The top one may go unused. */
typedef struct ramp {
    key low;
    uint shift, scale;
} ramp;

/* `bins` must be below 2^14. */
INLINE ramp ramp_over(extent range, uint bins) {
    key span = (range.high - range.low) | 1;
    uint shift = (uint)clz(span);
    uint top = (uint)(span << shift >> EXTRA_BITS);
    /* bins * 2^32 / (top + 1), rounded down so that no key lands past the last bin. */
    return (ramp){range.low, shift, (bins << 18) / ((top >> 14) + 1)};
}

INLINE uint ramp_bin(ramp slope, key number) {
    return mul_hi((uint)((number - slope.low) << slope.shift >> EXTRA_BITS), slope.scale);
}

/* Whether no two keys of the extent share a bin. */
INLINE bool ramp_separates(extent range, uint bins) {
    return range.high - range.low < bins - 2;
}

/* The least key that lands in `bin` or above. There must be one, and `bin` must not be 0. */
INLINE key ramp_start(ramp slope, uint bin) {
    key top = (key)((((ulong)bin << 32) + slope.scale - 1) / slope.scale);
    return slope.low + (((top << EXTRA_BITS) - 1) >> slope.shift) + 1;
}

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
