/* What every kernel of Cleat's builds on: an item's place in its work-group, and a scan over the group.
 * Every item must call a group_ function, and a barrier must pass between two calls that share their local memory.
 * -DGROUP_ITEMS=a power of two
 * -DHAS_PTX=1 on NVIDIA's compute capability 8.0 and later
 * -DSTACKED_GROUPS if the groups lie along the last axis; kernels ask about the first all the same */

#ifdef STACKED_GROUPS
#define get_group_id(axis)    get_group_id(2)
#define get_num_groups(axis)  get_num_groups(2)
#define get_global_id(axis)   (get_group_id(2) * GROUP_ITEMS + get_local_id(0))
#define get_global_size(axis) (get_num_groups(2) * GROUP_ITEMS)
#endif

#define WARP_PTX (HAS_PTX && GROUP_ITEMS >= 32)

/* Arrays stay in registers only if every index is a constant. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")

/* NVIDIA's compiler ignores a cap on registers in a kernel that states its group's size. */
#if WARP_PTX
#define GROUP_KERNEL kernel
#else
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1)))
#endif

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

/* Code that has a barrier under a condition (in a loop, or after an early return) also ends in one. Otherwise PoCL
 * takes its last branch, which differs between items, for one that does not, and sends every item the way of the first.
 */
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

typedef struct scan_space {
    uint sums[WARPS];
} scan_space;

#define DEFINE_WARP_REDUCTION(name, operation)                                                                         \
    INLINE uint name(uint value) {                                                                                     \
        __asm__ volatile("redux.sync." operation ".u32 %0, %0, -1;" : "+r"(value));                                    \
        return value;                                                                                                  \
    }

DEFINE_WARP_REDUCTION(warp_sum, "add")
DEFINE_WARP_REDUCTION(warp_min, "min")
DEFINE_WARP_REDUCTION(warp_max, "max")

/* The sum of the values of the items before this one. */
INLINE uint group_scan(local scan_space *space, uint value) {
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

#else

/* One item works through each row of values, then every item through the rows' results. */
#define ROW_ITEMS (GROUP_ITEMS < 16 ? GROUP_ITEMS : 16)
#define ROWS      (GROUP_ITEMS / ROW_ITEMS)

typedef struct scan_space {
    uint sums[GROUP_ITEMS + ROWS];
} scan_space;

/* The sum of the values of the items before this one. */
INLINE uint group_scan(local scan_space *space, uint value) {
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

#endif
