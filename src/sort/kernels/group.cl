/* Scan and reduction over a work-group. Every item must call them, and a barrier must pass between two calls that
 * share their local memory.
 * -DGROUP_ITEMS=a power of two
 * -DWARP_PTX=1 on NVIDIA's compute capability 8.0 and later, with 32 items or more */

#if WARP_PTX
/* Read anew at each use, or the compiler holds every address that depends on it in a register. */
INLINE uint item_index(void) {
    uint index;
    __asm__ volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
    return index;
}
#define ITEM item_index()
#else
#define ITEM ((uint)get_local_id(0))
#endif

/* This many neighbouring items are assumed to access memory together. Only speed depends on it. */
#define LANES (GROUP_ITEMS < 32 ? GROUP_ITEMS : 32)

/* Every loop with a barrier in it also ends in one. Otherwise PoCL 3.1 takes a last branch of the body, which differs
 * between items, for the loop's own, and sends every item the way of the first. */
INLINE void local_barrier(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Row i of a tile gives one key to each item. Whether this item's is among the first `count`, in a form that compares
 * with a constant: given an index for each row, compilers keep them all in registers. */
INLINE bool in_row(uint row, uint count) {
    return (int)(count - ITEM) > (int)(row * GROUP_ITEMS);
}

#if WARP_PTX

#define WARPS (GROUP_ITEMS / 32)
#define LANE  (ITEM % 32)

typedef struct group_space {
    uint sums[WARPS];
    extent extents[WARPS];
} group_space;

#define DEFINE_WARP_REDUCTION(name, operation)                                                                         \
    INLINE uint name(uint value) {                                                                                     \
        __asm__ volatile("redux.sync." operation ".u32 %0, %0, -1;" : "+r"(value));                                    \
        return value;                                                                                                  \
    }

DEFINE_WARP_REDUCTION(warp_sum, "add")
DEFINE_WARP_REDUCTION(warp_min, "min")
DEFINE_WARP_REDUCTION(warp_max, "max")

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

/* The sum of the values of the items before this one. */
INLINE uint group_scan(local group_space *space, uint value) {
    uint sum = value;
    UNROLL for (uint distance = 1; distance < 32; distance *= 2) {
        __asm__ volatile("{ .reg .u32 before; .reg .pred valid; shfl.sync.up.b32 before|valid, %0, %1, 0, -1;"
                         "  @valid add.u32 %0, %0, before; }"
                         : "+r"(sum)
                         : "r"(distance));
    }
    if (LANE == 31)
        space->sums[ITEM / 32] = sum;
    local_barrier();
    return sum - value + warp_sum(LANE < ITEM / 32 ? space->sums[LANE] : 0);
}

INLINE extent group_extent(local group_space *space, extent range) {
    range = warp_extent(range);
    if (LANE == 0)
        space->extents[ITEM / 32] = range;
    local_barrier();
    return warp_extent(space->extents[LANE % WARPS]);
}

#else

/* One item works through each row of values, then every item through the rows' results. */
#define ROW_ITEMS (GROUP_ITEMS < 16 ? GROUP_ITEMS : 16)
#define ROWS      (GROUP_ITEMS / ROW_ITEMS)

typedef struct group_space {
    uint sums[GROUP_ITEMS + ROWS];
    extent extents[GROUP_ITEMS];
} group_space;

/* The sum of the values of the items before this one. */
INLINE uint group_scan(local group_space *space, uint value) {
    /* A row has one more slot, for its total, which also keeps the rows on different banks. */
    uint slot = ITEM + ITEM / ROW_ITEMS;
    space->sums[slot] = value;
    local_barrier();
    if (ITEM < ROWS) {
        local uint *row = space->sums + ITEM * (ROW_ITEMS + 1);
        uint total = 0;
        for (uint i = 0; i < ROW_ITEMS; i++) {
            uint next = row[i];
            row[i] = total;
            total += next;
        }
        row[ROW_ITEMS] = total;
    }
    local_barrier();
    uint sum = space->sums[slot];
    for (uint row = 0; row < ITEM / ROW_ITEMS; row++)
        sum += space->sums[row * (ROW_ITEMS + 1) + ROW_ITEMS];
    return sum;
}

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
