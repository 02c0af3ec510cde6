/* The first half of packing: an item runs the machine of parser.h over each strand, and drafts its tokens in scratch.
 *
 * The pace is set by look-ups in `steps`, which only just fits a GPU's nearest cache. So a draft holds each token's
 * base, and it is seal.cl that looks up the codes. */

#define STRETCH_BYTES 32

/* Bases are stored eight at a time: to write less than a whole sector of the cache costs more than to write one. */
typedef struct draft {
    global uint8 *octets;
    uint8 latest;
    uint count;
} draft;

INLINE void put_base_if(bool is_wanted, draft *to, uint base) {
    uint8 shifted = shuffle2(to->latest, (uint8)base, (uint8)(1, 2, 3, 4, 5, 6, 7, 8));
    to->latest = is_wanted ? shifted : to->latest;
    to->count += is_wanted;
    if (is_wanted && to->count % 8 == 0)
        to->octets[to->count / 8 - 1] = to->latest;
}

INLINE uint take_byte(draft *to, local const uint *roots, global const uint *steps, uint state, uint byte) {
    uint next = steps[(state >> 8) + byte];
    bool has_ended = (next & 255) != byte;
    put_base_if(has_ended, to, state >> 8);
    return has_ended ? roots[byte] : next;
}

INLINE uint8 load_stretch(global const uchar *bytes) {
#if ALIGNED
    uint4 low = ((global const uint4 *)bytes)[0], high = ((global const uint4 *)bytes)[1];
#else
    uint4 low = as_uint4(vload16(0, bytes)), high = as_uint4(vload16(1, bytes));
#endif
    return shuffle2(low, high, (uint8)(0, 1, 2, 3, 4, 5, 6, 7));
}

/* Returns the count of tokens. */
INLINE uint parse_strand(global uint8 *octets, local const uint *roots, global const uint *steps,
                         global const uchar *strand, uint bytes) {
    draft to = {octets, (uint8)0, 0};
    uint state = roots[strand[0]], at = 0;
    while (at + STRETCH_BYTES <= bytes) {
        uint8 words = load_stretch(strand + at);
        /* Unrolled any further, it runs slower. */
        _Pragma("unroll 1") for (uint end = at + STRETCH_BYTES; at < end; at += 4, words = words.s12345677) {
            UNROLL for (uint i = 0; i < 4; i++) {
                if (i || at)
                    state = take_byte(&to, roots, steps, state, words.s0 >> 8 * i & 255);
            }
        }
    }
    for (at = max(at, 1u); at < bytes; at++)
        state = take_byte(&to, roots, steps, state, strand[at]);
    uint count = to.count + 1;
    do
        put_base_if(true, &to, state >> 8);
    while (to.count % 8);
    return count;
}

GROUP_KERNEL void parse_strands(CODEC_PARAMETERS) {
    local uint roots[256];
    if (!call.blocks)
        return;
    for (uint byte = ITEM; byte < 256; byte += GROUP_ITEMS)
        roots[byte] = brief[call.dictionary_at + byte];
    local_barrier();

    global const uint *steps = brief + call.dictionary_at + 256;
    uint strands = call.blocks * CODEC_BLOCK_STRANDS;
    global ushort *lengths = (global ushort *)(scratch + (size_t)strands * CODEC_DRAFT_BYTES);
    for (uint strand = get_global_id(0); strand < strands; strand += get_global_size(0)) {
        uint start = call.first_block * CLEAT_BLOCK_BYTES + strand * CLEAT_STRAND_BYTES, count = 0;
        if (start < call.bytes)
            count = parse_strand((global uint8 *)(scratch + (size_t)strand * CODEC_DRAFT_BYTES), roots, steps,
                                 in + call.in_at + start, min(call.bytes - start, (uint)CLEAT_STRAND_BYTES));
        lengths[strand] = count;
        atomic_add(&brief[CODEC_BLOCKS_AT + start / CLEAT_BLOCK_BYTES], count);
    }
    local_barrier();
}
