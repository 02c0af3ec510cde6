/* What the codec's kernels share: their parameters, the words of a record, and its checksum.
 * -DALIGNED=1 if records start at multiples of 4 bytes, and what is to be packed at a multiple of 16
 *
 * A CRC is a sum of words, each times a power of x. An item adds up every GROUP_ITEMS-th word by Horner's rule, and
 * multiplies its sum by the power for the words that follow its last. */

#define CODEC_PARAMETERS                                                                                               \
    global uchar *out, global const uchar *in, global uint *brief, global uchar *scratch, codec_call call

#define CRC_POLYNOMIAL 0x82F63B78u

INLINE uint load_word(global const uchar *words, uint index) {
#if ALIGNED
    return ((global const uint *)words)[index];
#else
    return as_uint(vload4(index, words));
#endif
}

INLINE void store_word(global uchar *words, uint index, uint word) {
#if ALIGNED
    ((global uint *)words)[index] = word;
#else
    vstore4(as_uchar4(word), index, words);
#endif
}

/* For input, which would otherwise push the dictionary out of the nearest cache. */
INLINE uint load_passing_word(global const uchar *words, uint index) {
#if WARP_PTX && ALIGNED
    uint word;
    __asm__("ld.global.nc.L1::no_allocate.u32 %0, [%1];" : "=r"(word) : "l"((global const uint *)words + index));
    return word;
#else
    return load_word(words, index);
#endif
}

INLINE uint words_for(uint bytes) {
    return (bytes + 3) / 4;
}

typedef struct crc_space {
    uint strides[CODEC_STRIDE_WORDS];
    uint sum;
} crc_space;

/* A barrier must follow. */
INLINE void crc_prepare(local crc_space *space, global const uint *brief) {
    for (uint i = ITEM; i < CODEC_STRIDE_WORDS; i += GROUP_ITEMS)
        space->strides[i] = brief[CODEC_STRIDES_AT + i];
    if (ITEM == 0)
        space->sum = ~0u;
}

INLINE uint crc_stride(local const crc_space *space, uint sum) {
    uint product = 0;
    UNROLL for (uint digit = 0; digit * CODEC_DIGIT_BITS < 32; digit++) product ^=
        space->strides[(digit << CODEC_DIGIT_BITS) + (sum >> digit * CODEC_DIGIT_BITS) % (1 << CODEC_DIGIT_BITS)];
    return product;
}

INLINE uint crc_multiply(uint a, uint b) {
    uint product = 0;
    UNROLL for (uint bit = 0; bit < 32; bit++) {
        product = product >> 1 ^ (product & 1 ? CRC_POLYNOMIAL : 0);
        product ^= a >> bit & 1 ? b : 0;
    }
    return product;
}

/* After the next barrier, `sum` is the CRC of the words. */
INLINE void crc_add(local crc_space *space, global const uint *brief, global const uchar *words, uint count,
                    bool is_input) {
    uint sum = 0, index = ITEM;
    if (index < count) {
        sum = load_word(words, index) ^ (index ? 0 : ~0u);
        _Pragma("unroll 4") for (index += GROUP_ITEMS; index < count; index += GROUP_ITEMS) sum =
            crc_stride(space, sum) ^ (is_input ? load_passing_word(words, index) : load_word(words, index));
        sum = crc_multiply(sum, brief[CODEC_POWERS_AT + count + GROUP_ITEMS - 1 - index]);
    }
#if WARP_PTX
    __asm__ volatile("redux.sync.xor.b32 %0, %0, -1;" : "+r"(sum));
    if (LANE == 0)
#endif
        atomic_xor(&space->sum, sum);
}
