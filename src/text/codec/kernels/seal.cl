/* The second half of packing: a group joins the drafts of a block's strands into its record, and adds the checksum.
 *
 * The tallies give every record's size, so a group finds its own place by adding up those before it in the launch.
 * The last group leaves the next launch's. */

#define ITEM_STRANDS ((CODEC_BLOCK_STRANDS + GROUP_ITEMS - 1) / GROUP_ITEMS)

INLINE uint bytes_of(uint block, codec_call call) {
    return min(call.bytes - block * CLEAT_BLOCK_BYTES, (uint)CLEAT_BLOCK_BYTES);
}

INLINE uint payload_bytes_of(uint block, global const uint *brief, codec_call call) {
    uint coded = (brief[CODEC_BLOCKS_AT + block] * call.code_bits + 7) / 8;
    return call.slots ? min(coded, bytes_of(block, call)) : bytes_of(block, call);
}

INLINE uint record_bytes_for(uint payload_bytes) {
    return CLEAT_HEAD_BYTES + 4 * words_for(payload_bytes);
}

typedef struct seal_space {
    uint starts[CODEC_BLOCK_STRANDS + 1]; /* how many of the block's codes come before each strand's */
    uint place;
    scan_space scans[2];
    crc_space crc;
} seal_space;

/* A barrier must follow, as for the next. */
INLINE void find_place(local seal_space *space, uint block, global const uint *brief, codec_call call) {
    uint bytes = 0;
    for (uint earlier = call.first_block + ITEM; earlier < block; earlier += GROUP_ITEMS)
        bytes += record_bytes_for(payload_bytes_of(earlier, brief, call));
    bytes += group_scan(&space->scans[0], bytes);
    if (ITEM == GROUP_ITEMS - 1)
        space->place = brief[call.places_at] + bytes;
}

INLINE void find_starts(local seal_space *space, global const ushort *lengths, bool is_coded) {
    uint first = ITEM * ITEM_STRANDS, end = is_coded ? min(first + ITEM_STRANDS, (uint)CODEC_BLOCK_STRANDS) : 0;
    uint codes = 0;
    for (uint strand = first; strand < end; strand++)
        codes += lengths[strand];
    codes = group_scan(&space->scans[1], codes);
    for (uint strand = first; strand < end; strand++)
        space->starts[strand + 1] = codes += lengths[strand];
    if (ITEM == 0)
        space->starts[0] = 0;
}

/* An item takes eight codes at a time, which fill whole words of either width. */
INLINE void join_drafts(global uchar *payload, uint words, global const uint *drafts, local const uint *starts,
                        global const ushort *code_of_base, uint code_bits) {
    uint count = starts[CODEC_BLOCK_STRANDS];
    for (uint first = 8 * ITEM; first < count; first += 8 * GROUP_ITEMS) {
        uint strand = 0, bases[8], codes[8];
        UNROLL for (uint step = CODEC_BLOCK_STRANDS / 2; step; step /= 2) strand +=
            starts[strand + step] <= first ? step : 0;
        uint at = strand * CLEAT_STRAND_BYTES + first - starts[strand], end = starts[strand + 1];
        UNROLL for (uint i = 0; i < 8; i++) {
            bool is_code = first + i < count;
            if (is_code && first + i == end) {
                at = ++strand * CLEAT_STRAND_BYTES;
                end = starts[strand + 1];
            }
            bases[i] = is_code ? drafts[at++] : 0;
        }
        UNROLL for (uint i = 0; i < 8; i++) codes[i] = first + i < count ? code_of_base[bases[i]] : 0;
        uint narrow[] = {codes[0] | codes[1] << 12 | codes[2] << 24,
                         codes[2] >> 8 | codes[3] << 4 | codes[4] << 16 | codes[5] << 28,
                         codes[5] >> 4 | codes[6] << 8 | codes[7] << 20, 0};
        uint index = first * code_bits / 32;
        UNROLL for (uint i = 0; i < 4; i++) if (i < code_bits / 4 && index + i < words)
            store_word(payload, index + i, code_bits == 12 ? narrow[i] : codes[2 * i] | codes[2 * i + 1] << 16);
    }
}

INLINE void copy_padded(global uchar *payload, global const uchar *data, uint bytes) {
    _Pragma("unroll 4") for (uint i = ITEM; i < bytes / 4; i += GROUP_ITEMS)
        store_word(payload, i, load_passing_word(data, i));
    for (uint i = bytes / 4 * 4 + ITEM; i < 4 * words_for(bytes); i += GROUP_ITEMS)
        payload[i] = i < bytes ? data[i] : 0;
}

GROUP_KERNEL void seal_blocks(CODEC_PARAMETERS) {
    local seal_space space;
    if (!call.blocks)
        return;
    uint group = get_group_id(0), block = call.first_block + group;
    uint bytes = bytes_of(block, call), payload_bytes = payload_bytes_of(block, brief, call);
    bool is_coded = payload_bytes < bytes;
    global const uint *drafts = (global const uint *)scratch;
    global const ushort *lengths = (global const ushort *)(drafts + (size_t)call.blocks * CLEAT_BLOCK_BYTES);
    global const ushort *code_of_base = (global const ushort *)(brief + call.dictionary_at + 256 + call.slots);
    crc_prepare(&space.crc, brief);
    find_place(&space, block, brief, call);
    find_starts(&space, lengths + group * CODEC_BLOCK_STRANDS, is_coded);
    local_barrier();

    uint end = space.place + record_bytes_for(payload_bytes), words = words_for(payload_bytes);
    bool fits = end <= call.room;
    global uchar *record = out + call.out_at + space.place, *payload = record + CLEAT_HEAD_BYTES;
    uint kind_and_number = (is_coded ? CLEAT_RECORD_CODED : CLEAT_RECORD_RAW) | (call.first_number + block) << 8;
    uint size = (bytes - 1) | (payload_bytes - 1) << 16;
    if (fits && is_coded)
        join_drafts(payload, words, drafts + (size_t)group * CLEAT_BLOCK_BYTES, space.starts, code_of_base,
                    call.code_bits);
    else if (fits)
        copy_padded(payload, in + call.in_at + block * CLEAT_BLOCK_BYTES, bytes);
    if (fits && ITEM == 0) {
        store_word(record, 1, kind_and_number);
        store_word(record, 2, size);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    crc_add(&space.crc, brief, record + 4, fits ? CODEC_HEAD_WORDS - 1 + words : 0, false);
    local_barrier();

    if (ITEM == 0) {
        uint checksum = space.crc.sum ^ (is_coded ? call.id : 0);
        if (fits)
            store_word(record, 0, checksum);
        vstore3((uint3)(checksum, kind_and_number, size), block, brief + call.heads_at);
        if (group == call.blocks - 1)
            brief[call.places_at + 1] = brief[CODEC_RESULT_AT] = end;
    }
    local_barrier();
}
