/* What the plain sort's two programs share: their parameters, and the lists and cells through which the levels talk.
 * -DMAX_BINS=n -DCELLS=n */

/* Every kernel has the same parameters, so that the host launches them all alike. */
#define SORT_KERNEL(name)                                                                                              \
    GROUP_KERNEL void name(global stored *keys, global stored *scratch, global uchar *work, const sort_call call)

#define STATE                         ((global sort_state *)work)
#define LEVEL_LIST(type, name, level) ((global type *)(work + call.name##_at + (level) % 2 * call.name##_bytes))
#define BUFFER(is_scratch)            ((is_scratch) ? scratch : keys + call.offset)

#define JOB_BUFFER(job, is_scratch) (BUFFER(is_scratch) + ((job).begin + ((is_scratch) ? (job).gap : 0)))

/* Each item looks after so many consecutive bins. */
#define ITEM_BINS ((MAX_BINS + GROUP_ITEMS - 1) / GROUP_ITEMS)

/* A segment's count of keys in a bin, which becomes the bin's cursor. */
INLINE global uint *counter_of(global uchar *work, sort_call call, uint level, uint segment, uint bin) {
    return LEVEL_LIST(uint, counters, level) + (level ? segment * MAX_BINS + bin : bin * SORT_FIRST_COUNTER_STRIDE);
}

INLINE uint scramble(uint x) {
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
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
