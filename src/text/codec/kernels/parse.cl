/* The first half of packing: an item runs the machine of parser.h over each strand, and drafts its codes in scratch.
 * -DHOT_SLOTS=how many of the first steps, those of the shortest tokens, are kept in local memory
 * -DSTRETCH_VECTORS=how much of its strand an item loads at once */

#define STRETCH_BYTES (16 * STRETCH_VECTORS)

/* The brief has the parser's roots, steps and codes. `nearby` is a copy of its start. */
typedef struct machine {
    local const uint *nearby;
    global const uint *steps;
    global const ushort *codes;
} machine;

/* Codes are stored four at a time, as each store of an item is a transaction of its own. */
typedef struct draft {
    global ushort4 *quads;
    ushort4 latest;
    uint count;
} draft;

INLINE void put_code(draft *to, machine parser, uint state) {
    to->latest = (ushort4)(to->latest.yzw, parser.codes[state >> 8]);
    if (++to->count % 4 == 0)
        to->quads[to->count / 4 - 1] = to->latest;
}

INLINE uint take_byte(draft *to, machine parser, uint state, uint byte) {
    uint slot = (state >> 8) + byte;
    uint next = slot < HOT_SLOTS ? parser.nearby[256 + slot] : parser.steps[slot];
    if ((next & 255) == byte)
        return next;
    put_code(to, parser, state);
    return parser.nearby[byte];
}

INLINE uint4 load_vector(global const uchar *bytes, uint index) {
#if ALIGNED
    return ((global const uint4 *)bytes)[index];
#else
    return as_uint4(vload16(index, bytes));
#endif
}

INLINE uint parse_strand(draft to, machine parser, global const uchar *strand, uint bytes) {
    uint state = parser.nearby[strand[0]], at = 0;
    for (; at + STRETCH_BYTES <= bytes; at += STRETCH_BYTES) {
        uint words[4 * STRETCH_VECTORS];
        UNROLL for (uint i = 0; i < STRETCH_VECTORS; i++) vstore4(load_vector(strand + at, i), i, words);
#if WARP_PTX
        UNROLL
#endif
        for (uint i = 0; i < STRETCH_BYTES; i++)
            if (i || at)
                state = take_byte(&to, parser, state, words[i / 4] >> i % 4 * 8 & 255);
    }
    for (at = max(at, 1u); at < bytes; at++)
        state = take_byte(&to, parser, state, strand[at]);
    put_code(&to, parser, state);
    if (to.count % 4)
        to.quads[to.count / 4] = as_ushort4(as_ulong(to.latest) >> 16 * (4 - to.count % 4));
    return to.count;
}

GROUP_KERNEL void parse_strands(CODEC_PARAMETERS) {
    local uint nearby[256 + HOT_SLOTS];
    if (!call.blocks)
        return;
    global const uint *roots = brief + call.dictionary_at, *steps = roots + 256;
    for (uint i = ITEM; i < 256 + min(call.slots, (uint)HOT_SLOTS); i += GROUP_ITEMS)
        nearby[i] = roots[i];
    local_barrier();

    machine parser = {nearby, steps, (global const ushort *)(steps + call.slots)};
    uint strands = call.blocks * CODEC_BLOCK_STRANDS;
    global ushort *lengths = (global ushort *)(scratch + (size_t)strands * CODEC_DRAFT_BYTES);
    for (uint strand = get_global_id(0); strand < strands; strand += get_global_size(0)) {
        uint start = call.first_block * CLEAT_BLOCK_BYTES + strand * CLEAT_STRAND_BYTES, count = 0;
        draft to = {(global ushort4 *)(scratch + (size_t)strand * CODEC_DRAFT_BYTES), (ushort4)0, 0};
        if (start < call.bytes)
            count =
                parse_strand(to, parser, in + call.in_at + start, min(call.bytes - start, (uint)CLEAT_STRAND_BYTES));
        lengths[strand] = count;
        atomic_add(&brief[CODEC_BLOCKS_AT + start / CLEAT_BLOCK_BYTES], count);
    }
    local_barrier();
}
