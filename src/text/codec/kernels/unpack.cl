/* Unpacking. `spell_tokens` turns the dictionary's trie into a table, and then a group checks and unpacks each block.
 *
 * For a tile, each item fetches its tokens, learns by a scan where they go, and joins them into words in local memory,
 * from where the group writes whole vectors. The sizes come from the host's listing, which it has checked, and nothing
 * in a record can move an access: a code is clamped to the table, and a tile that overruns its block is dropped.
 *
 * Fetching tokens is what takes the time, so the table is kept small. A token of under 8 bytes has an entry of 8, and
 * any other one of 16. Unless the token fills it, an entry's last byte is the length. One more entry, of no bytes,
 * serves every code that has no token. */

#define ITEM_CODES CODEC_ITEM_CODES
#define TILE_CODES (GROUP_ITEMS * ITEM_CODES)

/* In units of 8 bytes. Long entries come first, so that they are aligned. */
INLINE uint entry_of(uint code, codec_call call) {
    return code >= call.first_long ? 2 * (code - call.first_long) : 2 * (call.tokens + 1 - call.first_long) + code;
}

/* The brief has each token's parent, and then each one's label. */
GROUP_KERNEL void spell_tokens(CODEC_PARAMETERS) {
    uint code = get_global_id(0);
    if (code > call.tokens || !call.tokens)
        return;
    global const ushort *parents = (global const ushort *)(brief + call.dictionary_at);
    global const uchar *labels = (global const uchar *)(parents + call.tokens);
    uchar16 token = 0;
    uchar length = 0;
    for (uint node = code; node < call.tokens; node = node < 256 ? call.tokens : parents[node], length++)
        token = shuffle2(token, (uchar16)labels[node], (uchar16)(16, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14));
    token.s7 = code < call.first_long ? length : token.s7;
    token.sf = length < CLEAT_TOKEN_BYTES ? length : token.sf;
    global uint2 *entry = (global uint2 *)scratch + entry_of(code, call);
    entry[0] = as_uint4(token).lo;
    if (code >= call.first_long)
        entry[1] = as_uint4(token).hi;
}

INLINE uint4 fetch_entry(global const uchar *table, uint code, codec_call call) {
    global const uint2 *entry = (global const uint2 *)table + entry_of(code, call);
    uint x, y, z = 0, w = 0;
#if WARP_PTX
    /* With a branch in their place, each fetch would wait for the one before. */
    __asm__("{ .reg .pred is_long; setp.ge.u32 is_long, %5, %6;"
            "  @is_long ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
            "  @!is_long ld.global.nc.v2.u32 {%0, %1}, [%4]; }"
            : "=r"(x), "=r"(y), "+r"(z), "+r"(w)
            : "l"(entry), "r"(code), "r"(call.first_long));
#else
    x = entry->x, y = entry->y;
    if (code >= call.first_long)
        z = entry[1].x, w = entry[1].y;
#endif
    return (uint4)(x, y, z, w);
}

/* Leaves only the token's bytes. */
INLINE uint take_length(uint4 *entry, uint code, codec_call call) {
    bool is_long = code >= call.first_long, is_full = code - call.first_full < call.tokens - call.first_full;
    uint4 whole = *entry, token = whole & (uint4)(~0u, is_long ? ~0u : 0xFFFFFF, ~0u, is_full ? ~0u : 0xFFFFFF);
    *entry = token;
    return is_full ? CLEAT_TOKEN_BYTES : ((whole.y ^ token.y) | whole.w) >> 24;
}

/* The two words that hold four codes from `first`, or if the payload ends before them, any two. */
INLINE uint2 load_codes(global const uchar *payload, uint words, uint first, uint code_bits) {
    uint index = first * code_bits / 32;
    return (uint2)(load_passing_word(payload, min(index, words - 1)),
                   load_passing_word(payload, min(index + 1, words - 1)));
}

INLINE uint code_in(uint2 packed, uint first, uint index, uint code_bits) {
    return (uint)(as_ulong(packed) >> (first * code_bits % 32 + index * code_bits)) & ((1 << code_bits) - 1);
}

INLINE uint shifted_in(uint low, uint high, uint bits) {
#if WARP_PTX
    __asm__("shf.l.wrap.b32 %0, %1, %0, %2;" : "+r"(high) : "r"(low), "r"(bits));
    return high;
#else
    return upsample(high, low) << bits % 32 >> 32;
#endif
}

/* Stores the words that a token at byte `at` completes. `begun` is this item's part of the first, and the result its
 * part of the next. */
INLINE uint append_token(local uint *stage, uint at, uint begun, uint4 token, uint length) {
    uint words[] = {begun | shifted_in(0, token.x, 8 * at), shifted_in(token.x, token.y, 8 * at),
                    shifted_in(token.y, token.z, 8 * at), shifted_in(token.z, token.w, 8 * at),
                    shifted_in(token.w, 0, 8 * at)};
    begun = words[0];
    UNROLL for (uint i = 0; i < 4; i++) {
        bool is_complete = at % 4 + length >= 4 * (i + 1);
        if (is_complete)
            stage[at / 4 + i] = words[i];
        begun = is_complete ? words[i + 1] : begun;
    }
    return begun;
}

/* Copies bytes `from` up to `end` of the stage. `to` is aligned as the stage is. */
INLINE void write_stage(global uchar *to, local const uint4 *stage, uint from, uint end) {
    for (uint vector = (from + 15) / 16 + ITEM; vector < end / 16; vector += GROUP_ITEMS) {
#if WARP_PTX
        uint4 v = stage[vector];
        __asm__ volatile("st.global.L1::no_allocate.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"((global uint4 *)to + vector),
                         "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w));
#else
        ((global uint4 *)to)[vector] = stage[vector];
#endif
    }
    for (uint i = ITEM; i < 32; i += GROUP_ITEMS) {
        uint at = i < 16 ? i : end / 16 * 16 + i - 16;
        if (at < end && (i < 16 ? from && at >= from : at >= 16 || !from))
            to[at] = ((local const uchar *)stage)[at];
    }
}

typedef struct tile_space {
    uint4 stage[TILE_CODES + 1];
    scan_space scan;
    uint end;
} tile_space;

/* Returns how many bytes the codes stand for. */
INLINE uint spell_codes(local tile_space *space, global uchar *to, uint room, global const uchar *payload,
                        uint payload_bytes, global const uchar *table, codec_call call) {
    uint count = payload_bytes * 8 / call.code_bits, words = words_for(payload_bytes), done = 0;
    local uint *stage = (local uint *)space->stage;
    uint2 packed = count ? load_codes(payload, words, ITEM * ITEM_CODES, call.code_bits) : (uint2)0;

    for (uint tile = 0; tile < count; tile += TILE_CODES) {
        uint first = tile + ITEM * ITEM_CODES, codes[ITEM_CODES], lengths[ITEM_CODES], bytes = 0;
        uint4 tokens[ITEM_CODES];
        UNROLL for (uint i = 0; i < ITEM_CODES; i++) {
            uint code = code_in(packed, first, i, call.code_bits);
            codes[i] = first + i < count ? min(code, call.tokens) : call.tokens;
            tokens[i] = fetch_entry(table, codes[i], call);
        }
        packed = load_codes(payload, words, first + TILE_CODES, call.code_bits);
        UNROLL for (uint i = 0; i < ITEM_CODES; i++) bytes += lengths[i] = take_length(&tokens[i], codes[i], call);

        uint skew = ((uint)(uintptr_t)to + done) % 16, begun = 0;
        uint at = skew + group_scan(&space->scan, bytes);
        UNROLL for (uint i = 0; i < ITEM_CODES; at += lengths[i++]) begun =
            append_token(stage, at, begun, tokens[i], lengths[i]);
        if (ITEM == GROUP_ITEMS - 1) {
            stage[at / 4] = 0; /* the one word that no item completes */
            space->end = at;
        }
        local_barrier();
        atomic_or(&stage[at / 4], begun);
        local_barrier();
        uint end = space->end;
        if (done + end - skew <= room)
            write_stage(to + done - skew, space->stage, skew, end);
        done += end - skew;
#if !WARP_PTX
        local_barrier();
#endif
    }
    return done;
}

INLINE void copy_raw(global uchar *to, global const uchar *payload, uint bytes) {
    uint words = (uintptr_t)to % 4 ? 0 : bytes / 4;
    _Pragma("unroll 4") for (uint i = ITEM; i < words; i += GROUP_ITEMS)((global uint *)to)[i] =
        load_passing_word(payload, i);
    for (uint i = 4 * words + ITEM; i < bytes; i += GROUP_ITEMS)
        to[i] = payload[i];
}

GROUP_KERNEL void unpack_blocks(CODEC_PARAMETERS) {
    local tile_space tile;
    local crc_space crc;
    if (!call.blocks)
        return;
    uint block = call.first_block + get_group_id(0);
    uint4 listed = ((global const uint4 *)(brief + CODEC_BLOCKS_AT))[block];
    global const uchar *record = in + call.in_at + listed.w, *payload = record + CLEAT_HEAD_BYTES;
    global uchar *to = out + call.out_at + block * CLEAT_BLOCK_BYTES;
    uint bytes = (listed.z & 0xFFFF) + 1, payload_bytes = (listed.z >> 16) + 1;
    bool is_coded = payload_bytes < bytes;

    crc_prepare(&crc, brief);
    local_barrier();
    crc_add(&crc, brief, record + 4, CODEC_HEAD_WORDS - 1 + words_for(payload_bytes), true);
    copy_raw(to, payload, is_coded ? 0 : bytes);
    local_barrier();
    uint spelled = spell_codes(&tile, to, bytes, payload, is_coded ? payload_bytes : 0, scratch, call);
    if (ITEM == 0) {
        if (load_word(record, 0) != listed.x || load_word(record, 1) != listed.y || load_word(record, 2) != listed.z)
            atomic_min(&brief[CODEC_RESULT_AT], 2 * block + CODEC_OTHER_HEAD);
        else if (is_coded ? (crc.sum ^ call.id) != listed.x || spelled != bytes : crc.sum != listed.x)
            atomic_min(&brief[CODEC_RESULT_AT], 2 * block + CODEC_UNSOUND);
    }
    local_barrier();
}
