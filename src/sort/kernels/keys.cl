/* Keys as the kernels see them: unsigned numbers, which a ramp maps to bins.
 * -DKEY_BITS=8|16|32|64
 * -DMAX_BINS=n */

#if KEY_BITS == 64
typedef ulong key;
typedef ulong stored;
#else
typedef uint key;
#if KEY_BITS == 32
typedef uint stored;
#elif KEY_BITS == 16
typedef ushort stored;
#else
typedef uchar stored;
#endif
#endif

#define KEY_MAX    (~(key)0)
#define EXTRA_BITS (8 * (uint)sizeof(key) - 32)

/* Every kernel has the same parameters, so that the host launches them all alike. */
#define SORT_KERNEL(name)                                                                                              \
    GROUP_KERNEL void name(global stored *keys, global stored *scratch, global uchar *work, const sort_call call)

#define STATE                         ((global sort_state *)work)
#define LIST(type, name)              ((global type *)(work + call.name##_at))
#define LEVEL_LIST(type, name, level) ((global type *)(work + call.name##_at + (level) % 2 * call.name##_bytes))
#define BUFFER(is_scratch)            ((is_scratch) ? scratch : keys + call.offset)

#define JOB_BUFFER(job, is_scratch) (BUFFER(is_scratch) + ((job).begin + ((is_scratch) ? (job).gap : 0)))

/* A segment's count of keys in a bin, which becomes the bin's cursor. */
INLINE global uint *counter_of(global uchar *work, sort_call call, uint level, uint segment, uint bin) {
    return LEVEL_LIST(uint, counters, level) + (level ? segment * MAX_BINS + bin : bin * SORT_FIRST_COUNTER_STRIDE);
}

INLINE key flip_if_negative(sort_coding coding, key bits) {
    return bits ^ (-(bits >> (KEY_BITS - 1)) & (key)coding.negative_flip);
}

INLINE key encode(sort_coding coding, key bits) {
    return (stored)(flip_if_negative(coding, bits ^ (key)coding.flip) + (key)coding.bias);
}

INLINE stored decode(sort_coding coding, key number) {
    return (stored)(flip_if_negative(coding, (stored)(number - (key)coding.bias)) ^ (key)coding.flip);
}

INLINE uint scramble(uint x) {
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}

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

/* Grows as the logarithm does, and never falls. */
INLINE key magnitude(key distance) {
    return as_uint((float)(distance | 1));
}

INLINE extent magnitudes(extent range) {
    return (extent){magnitude(0), magnitude(range.high - range.low)};
}

/* `slope` is over the range, or over its magnitudes. */
INLINE uint cell_of(extent range, ramp slope, bool logarithmic, key number) {
    number = clamp(number, range.low, range.high);
    return ramp_bin(slope, logarithmic ? magnitude(number - range.low) : number);
}
