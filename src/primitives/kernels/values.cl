/* The values that a scan or a reduction combines, and combining those of a work-group in a fixed order.
 * -DELEMENT_BITS=8|16|32|64
 * -DFLOATS=0|1
 * -DSUMS=0|1; if 0, a minimum or a maximum, which is the least of some unsigned numbers
 * -DHAS_DOUBLES=0|1 */

#if ELEMENT_BITS == 64
typedef ulong element;
#elif ELEMENT_BITS == 32
typedef uint element;
#elif ELEMENT_BITS == 16
typedef ushort element;
#else
typedef uchar element;
#endif

#define SCAN_KERNEL(name)                                                                                              \
    GROUP_KERNEL void name(global element *out, global const element *in, global uchar *work, const scan_call call)

/* `lift` makes a value of an element and `lower` an element of a value. A reduction gives `result_of` its value. */
#if SUMS && !FLOATS

typedef ulong value;
typedef ulong result;

INLINE value lift(scan_call call, element bits) {
    return (bits ^ (element)call.flip) - call.flip;
}

INLINE element lower(scan_call call, value sum) {
    return (element)sum;
}

#define result_of(call, sum) (sum)

#elif SUMS

typedef ulong result;

#if HAS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double value;
#define result_of(call, sum) as_ulong(sum)
#else
typedef float value;

/* The bits of the same number as a double. */
INLINE result result_of(scan_call call, value sum) {
    uint magnitude = as_uint(sum) & 0x7fffffff;
    uint subnormal_shift = sub_sat(clz(magnitude), 8u);
    uint rebias = magnitude >= 0x7f800000 ? 2047 - 255 : magnitude ? 1023 - 127 - subnormal_shift : 0;
    return (ulong)(as_uint(sum) >> 31) << 63 | (((ulong)magnitude << (29 + subnormal_shift)) + ((ulong)rebias << 52));
}
#endif

#if ELEMENT_BITS == 64
#define lift(call, bits) as_double(bits)
#define lower(call, sum) as_ulong(sum)
#else
#define lift(call, bits) ((value)as_float(bits))
#define lower(call, sum) as_uint((float)(sum))
#endif

#else

#if ELEMENT_BITS == 64
typedef ulong value;
#else
typedef uint value;
#endif
typedef element result;

#if FLOATS

#define MAGNITUDE     (~(value)0 >> 1)
#define INFINITY_BITS ((value)(ELEMENT_BITS == 64 ? 0x7ff0000000000000ul : 0x7f800000))

INLINE value flip_if_negative(value bits) {
    return bits ^ (-(bits >> (ELEMENT_BITS - 1)) & MAGNITUDE);
}

/* Every NaN becomes 0, which no other float does, and so wins. */
INLINE value lift(scan_call call, element bits) {
    return (bits & MAGNITUDE) > INFINITY_BITS ? 0 : flip_if_negative(bits) ^ (value)call.flip;
}

INLINE element lower(scan_call call, value least) {
    return least ? flip_if_negative(least ^ (value)call.flip) : INFINITY_BITS | INFINITY_BITS >> 1;
}

#else

#define lift(call, bits)   ((bits) ^ (value)(call).flip)
#define lower(call, least) ((element)((least) ^ (value)(call).flip))

#endif

#define result_of lower

#endif

#if SUMS
#define combine(a, b) ((a) + (b))
#else
#define combine(a, b) min(a, b)
#endif

#define NOTHING lift(call, (element)call.identity)

#define VALUE_WORDS (sizeof(value) / sizeof(uint))

typedef union value_words {
    value whole;
    uint words[VALUE_WORDS];
} value_words;

#define VECTOR_ELEMENTS (SCAN_VECTOR_BYTES * 8 / ELEMENT_BITS)

typedef union vector {
    uint4 whole;
    element elements[VECTOR_ELEMENTS];
} vector;

INLINE bool is_vector_aligned(global const element *address) {
    return (size_t)address % SCAN_VECTOR_BYTES == 0;
}

INLINE value combine_vector(scan_call call, value total, uint4 whole) {
#if SUMS && ELEMENT_BITS < 32
    /* Widening each of so many elements would take longer than reading them. */
    vector each = {whole ^ (uint)call.flip * (UINT_MAX / (element)UINT_MAX)};
    uint sum = 0;
    UNROLL for (uint i = 0; i < VECTOR_ELEMENTS; i++) {
        sum += each.elements[i];
    }
    return total + sum - VECTOR_ELEMENTS * call.flip;
#else
    vector each = {whole};
    UNROLL for (uint i = 0; i < VECTOR_ELEMENTS; i++) {
        total = combine(total, lift(call, each.elements[i]));
    }
    return total;
#endif
}

typedef struct prefix {
    value before; /* over the items before this one */
    value total;  /* over all of them */
} prefix;

/* A team of neighbouring items scans its own values, and then every item goes through the teams' totals. */
#if WARP_PTX

#define TEAM_ITEMS 32

typedef struct prefix_space {
    value totals[WARPS];
} prefix_space;

INLINE value from_lane_below(value mine, uint distance) {
    value_words parts = {mine};
    UNROLL for (uint i = 0; i < VALUE_WORDS; i++) {
        __asm__ volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(parts.words[i]) : "r"(distance));
    }
    return parts.whole;
}

INLINE value team_prefix(scan_call call, local prefix_space *space, value mine) {
    uint lane = LANE;
    UNROLL for (uint distance = 1; distance < 32; distance *= 2) {
        value below = from_lane_below(mine, distance);
        mine = lane >= distance ? combine(below, mine) : mine;
    }
    if (lane == 31)
        space->totals[ITEM / 32] = mine;
    value below = from_lane_below(mine, 1);
    local_barrier();
    return lane ? below : NOTHING;
}

#else

#define TEAM_ITEMS (GROUP_ITEMS < 16 ? GROUP_ITEMS : 16)

typedef struct prefix_space {
    value totals[GROUP_ITEMS / TEAM_ITEMS];
    value items[GROUP_ITEMS / TEAM_ITEMS][TEAM_ITEMS + 1]; /* one more keeps the teams on different banks */
} prefix_space;

INLINE value team_prefix(scan_call call, local prefix_space *space, value mine) {
    space->items[ITEM / TEAM_ITEMS][ITEM % TEAM_ITEMS] = mine;
    local_barrier();
    if (ITEM < GROUP_ITEMS / TEAM_ITEMS) {
        value total = NOTHING;
        for (uint i = 0; i < TEAM_ITEMS; i++) {
            value next = space->items[ITEM][i];
            space->items[ITEM][i] = total;
            total = combine(total, next);
        }
        space->totals[ITEM] = total;
    }
    local_barrier();
    return space->items[ITEM / TEAM_ITEMS][ITEM % TEAM_ITEMS];
}

#endif

INLINE prefix group_prefix(scan_call call, local prefix_space *space, value mine) {
    value in_team = team_prefix(call, space, mine);
    prefix teams = {NOTHING, NOTHING};
    for (uint team = 0; team < GROUP_ITEMS / TEAM_ITEMS; team++) {
        teams.before = team == ITEM / TEAM_ITEMS ? teams.total : teams.before;
        teams.total = combine(teams.total, space->totals[team]);
    }
    return (prefix){combine(teams.before, in_team), teams.total};
}
