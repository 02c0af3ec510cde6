/* What the host and the codec's kernels agree on. Both compile it after layout.h, as a source that names another
 * file is kept out of the program cache.
 *
 * Every kernel works on a run of blocks (run.h), and takes four buffers: its output, its input, the `brief` that the
 * host uploads for the run, and scratch. Places in the brief count 32-bit words. */
#ifndef CLEAT_TEXT_CODEC_KERNELS_CALL_H
#define CLEAT_TEXT_CODEC_KERNELS_CALL_H

#ifdef __OPENCL_VERSION__
typedef ulong codec_u64;
#else
typedef unsigned long long codec_u64;
#endif

enum {
    CODEC_MOST_ITEMS = 1024,
    CODEC_BLOCK_STRANDS = CLEAT_BLOCK_BYTES / CLEAT_STRAND_BYTES,
    CODEC_HEAD_WORDS = CLEAT_HEAD_BYTES / 4,

    /* A checksum is multiplied 5 bits at a time, so that each table has one entry in each bank of local memory. */
    CODEC_DIGIT_BITS = 5,
    CODEC_STRIDE_WORDS = 7 << CODEC_DIGIT_BITS,

    CODEC_RESULT_AT = 0,
    CODEC_STRIDES_AT = 4,                                    /* each digit's values, times x^(32 GROUP_ITEMS) */
    CODEC_POWERS_AT = CODEC_STRIDES_AT + CODEC_STRIDE_WORDS, /* x^32, x^64, and so on for each item */
    CODEC_BLOCKS_AT = CODEC_POWERS_AT + CODEC_MOST_ITEMS,

    /* Unpacking lists each block's head and then its offset. The result is the least of 2 * block + flaw. */
    CODEC_ITEM_CODES = 4,
    CODEC_LISTING_WORDS = CODEC_HEAD_WORDS + 1,
    CODEC_OTHER_HEAD = 0,
    CODEC_UNSOUND = 1,

    /* Packing has a tally of codes for each block, and in scratch for each strand a draft of its tokens, and their
     * count. Its dictionary is the parser's roots, steps and codes. The result is the bytes of all the records. */
    CODEC_DRAFT_BYTES = 4 * CLEAT_STRAND_BYTES,
    CODEC_SCRATCH_BYTES_FOR_A_BLOCK = CODEC_BLOCK_STRANDS * (CODEC_DRAFT_BYTES + 2)
};

typedef struct codec_call {
    codec_u64 out_at, in_at;      /* the run's first byte in each buffer */
    unsigned first_block, blocks; /* those of the run that this launch takes */
    unsigned dictionary_at, code_bits, id;

    unsigned tokens;
    unsigned first_long, first_full; /* the first codes of tokens with at least 8 bytes, and with all 16 */

    unsigned slots; /* the parser's, or 0 if every block is raw */
    unsigned bytes, first_number;
    unsigned room;      /* no record is written that would end after so many bytes */
    unsigned places_at; /* for the first block of each launch, where its record starts */
    unsigned heads_at;
} codec_call;

#endif
