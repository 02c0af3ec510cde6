/* One work-group sorts up to TILE_KEYS keys in local memory.
 *
 * A counting pass over the keys' own extent, with about one key to a bin, leaves each key near its place. Each item
 * then sorts a block of 16 neighbours in registers, and merges across the border to the next block. That is usually
 * the end. While keys are still out of place the blocks shift by half and merge again; keys that are too clustered for
 * that get a merge sort. */

#define BLOCK_KEYS SORT_BLOCK_KEYS
#define TILE_KEYS  (GROUP_ITEMS * BLOCK_KEYS)

/* An odd number of 16-byte vectors, so that neighbouring items use different banks. */
#define ITEM_COUNTERS 12
#define COUNTERS      (GROUP_ITEMS * ITEM_COUNTERS)

/* Even, so that the last round leaves whole blocks for the merge sort. */
#define MAX_ROUNDS 12

/* An item may look this far past the tile, and must find KEY_MAX there. */
#define GUARD_KEYS (2 * BLOCK_KEYS + 1)

#if KEY_BITS == 64
typedef ulong2 key_vector;
#define VECTOR_KEYS 2
#else
typedef uint4 key_vector;
#define VECTOR_KEYS 4
#endif

/* One vector of padding after every eight spreads the blocks over the banks. */
#define SLOT(index) ((index) + (index) / (8 * VECTOR_KEYS) * VECTOR_KEYS)

#define ROW_INDEX(i) ((i)*GROUP_ITEMS + ITEM)
#define ROW_KEY(tile, i)                                                                                               \
    (GROUP_ITEMS % 32 ? (tile)->keys + SLOT(ROW_INDEX(i)) : (tile)->keys + SLOT(ITEM) + SLOT((i)*GROUP_ITEMS))

typedef struct tile_space {
    union {
        key keys[SLOT(TILE_KEYS + GUARD_KEYS)];
        key_vector key_vectors[SLOT(TILE_KEYS + GUARD_KEYS) / VECTOR_KEYS];
        uint counters[COUNTERS];
        uint4 counter_vectors[COUNTERS / 4];
    };
    group_space group;
    uint unsorted_round, crowded;
} tile_space;

#define HALF_KEYS (BLOCK_KEYS / 2)

/* Padding may come between the halves of a block, but not within one. */
INLINE local key_vector *half_at(local tile_space *tile, uint start) {
    return tile->key_vectors + SLOT(start) / VECTOR_KEYS;
}

INLINE void load_block(local tile_space *tile, uint start, key *block) {
    local key_vector *halves[] = {half_at(tile, start), half_at(tile, start + HALF_KEYS)};
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i += VECTOR_KEYS) {
        key_vector vector = halves[i / HALF_KEYS][i % HALF_KEYS / VECTOR_KEYS];
        block[i] = vector.s0;
        block[i + 1] = vector.s1;
#if VECTOR_KEYS == 4
        block[i + 2] = vector.s2;
        block[i + 3] = vector.s3;
#endif
    }
}

INLINE void store_block(local tile_space *tile, uint start, const key *block) {
    local key_vector *halves[] = {half_at(tile, start), half_at(tile, start + HALF_KEYS)};
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i += VECTOR_KEYS) {
#if VECTOR_KEYS == 4
        key_vector vector = {block[i], block[i + 1], block[i + 2], block[i + 3]};
#else
        key_vector vector = {block[i], block[i + 1]};
#endif
        halves[i / HALF_KEYS][i % HALF_KEYS / VECTOR_KEYS] = vector;
    }
}

INLINE void order(key *block, uint left, uint right) {
    key a = block[left];
    key b = block[right];
    block[left] = a < b ? a : b;
    block[right] = a < b ? b : a;
}

/* Batcher's odd-even merges, of the two sorted halves of keys that lie `step` apart. */
INLINE void merge_4(key *block, uint step) {
    order(block, 0, 2 * step);
    order(block, step, 3 * step);
    order(block, step, 2 * step);
}

INLINE void merge_8(key *block, uint step) {
    merge_4(block, 2 * step);
    merge_4(block + step, 2 * step);
    UNROLL for (uint i = 1; i < 7; i += 2) {
        order(block, i * step, (i + 1) * step);
    }
}

INLINE void merge_16(key *block) {
    merge_8(block, 2);
    merge_8(block + 1, 2);
    UNROLL for (uint i = 1; i < 15; i += 2) {
        order(block, i, i + 1);
    }
}

INLINE void sort_4(key *block) {
    order(block, 0, 1);
    order(block, 2, 3);
    merge_4(block, 1);
}

INLINE void sort_16(key *block) {
    UNROLL for (uint i = 0; i < 16; i += 4) {
        sort_4(block + i);
    }
    merge_8(block, 1);
    merge_8(block + 8, 1);
    merge_16(block);
}

INLINE key key_before(local tile_space *tile, uint index, uint end) {
    return index < end ? tile->keys[SLOT(index)] : KEY_MAX;
}

/* The block from rank `skip` on of the merge of the runs [begin, middle) and [middle, end). */
INLINE void merge_block(local tile_space *tile, uint begin, uint middle, uint end, uint skip, key *block) {
    uint least = sub_sat(skip, end - middle);
    for (uint most = min(skip, middle - begin); least < most;) {
        uint taken = (least + most) / 2;
        if (tile->keys[SLOT(begin + taken)] <= tile->keys[SLOT(middle + skip - 1 - taken)])
            least = taken + 1;
        else
            most = taken;
    }
    uint left = begin + least;
    uint right = middle + skip - least;
    key a = key_before(tile, left, middle);
    key b = key_before(tile, right, end);
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        bool from_left = a <= b;
        block[i] = from_left ? a : b;
        left += from_left;
        right += !from_left;
        key next = key_before(tile, from_left ? left : right, from_left ? middle : end);
        a = from_left ? next : a;
        b = from_left ? b : next;
    }
}

INLINE void scan_counters(local tile_space *tile) {
    local uint4 *mine = tile->counter_vectors + ITEM * (ITEM_COUNTERS / 4);
    uint total = 0;
    UNROLL for (uint i = 0; i < ITEM_COUNTERS / 4; i++) {
        uint4 count = mine[i];
        total += count.x + count.y + count.z + count.w;
    }
    if (total > MAX_ROUNDS * BLOCK_KEYS && ITEM * ITEM_COUNTERS + ITEM_COUNTERS <= COUNTERS - LANES)
        atomic_or(&tile->crowded, true);
    uint start = group_scan(&tile->group.scan, total);
    UNROLL for (uint i = 0; i < ITEM_COUNTERS / 4; i++) {
        uint4 count = mine[i]; /* PoCL 7.1 would read it again anyway, but after it is overwritten */
        mine[i] = (uint4)(start, start + count.x, start + count.x + count.y, start + count.x + count.y + count.z);
        start += count.x + count.y + count.z + count.w;
    }
}

/* Moves the keys from the items' rows into the tile, in order of bin. The padding goes along, to spare bins at the end:
 * an atomic operation under a condition costs a branch. */
INLINE void spread_keys(local tile_space *tile, const key *rows, extent range) {
    ramp slope = ramp_over(range, COUNTERS - LANES);
    uint places[BLOCK_KEYS];
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        places[i] = rows[i] == KEY_MAX ? COUNTERS - LANES + ITEM % LANES : ramp_bin(slope, rows[i]);
        atomic_inc(&tile->counters[places[i]]);
    }
    local_barrier();
    scan_counters(tile);
    local_barrier();
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        places[i] = atomic_inc(&tile->counters[places[i]]);
    }
    local_barrier();
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        tile->keys[SLOT(places[i])] = rows[i];
    }
    local_barrier();
}

/* Merges half blocks, across the blocks' borders and within the blocks by turns. False if it gave up. */
INLINE bool settle_blocks(local tile_space *tile, uint count, bool settled) {
    bool has_keys = ITEM * BLOCK_KEYS < count;
    uint rounds = tile->crowded ? 2 : MAX_ROUNDS; /* a crowd is in order at once, being one value, or takes too long */
    for (uint round = 1; !settled && round <= rounds; round++) {
        uint start = ITEM * BLOCK_KEYS + round % 2 * HALF_KEYS;
        key block[BLOCK_KEYS] = {0}; /* if only some items set it, its registers stay taken for the whole kernel */
        if (has_keys) {
            load_block(tile, start, block);
            key next = min(tile->keys[SLOT(start + BLOCK_KEYS)], tile->keys[SLOT(start + BLOCK_KEYS + HALF_KEYS)]);
            merge_16(block);
            if (block[BLOCK_KEYS - 1] > next || (start == HALF_KEYS && tile->keys[start - 1] > block[0]))
                atomic_xchg(&tile->unsorted_round, round);
        }
        local_barrier();
        if (has_keys)
            store_block(tile, start, block);
        settled = tile->unsorted_round != round;
        local_barrier();
    }
    return settled;
}

/* A merge sort, from sorted runs of `run` keys. */
INLINE void merge_runs(local tile_space *tile, uint count, uint run) {
    uint start = ITEM * BLOCK_KEYS;
    for (; run < count; run *= 2) {
        uint begin = start & ~(2 * run - 1);
        key block[BLOCK_KEYS] = {0};
        if (start < count)
            merge_block(tile, begin, min(begin + run, count), min(begin + 2 * run, count), start - begin, block);
        local_barrier();
        if (start < count)
            store_block(tile, start, block);
        local_barrier();
    }
}

/* Once in a kernel. The counters do not reach this far. */
INLINE void place_guard(local tile_space *tile) {
    for (uint i = TILE_KEYS + ITEM; i < TILE_KEYS + GUARD_KEYS; i += GROUP_ITEMS)
        tile->keys[SLOT(i)] = KEY_MAX;
}

INLINE void encode_and_pad(sort_coding coding, uint count, key *rows) {
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        rows[i] = in_row(i, count) ? encode(coding, rows[i]) : KEY_MAX;
    }
}

/* Clears the counters, and finds the extent of the first `count` keys in `rows`; the rest must be KEY_MAX.
 * A barrier must have passed since the tile was last used. */
INLINE extent prepare_tile(local tile_space *tile, const key *rows, uint count) {
    UNROLL for (uint i = 0; i < ITEM_COUNTERS / 4; i++) {
        (tile->counter_vectors + ITEM)[i * GROUP_ITEMS] = 0;
    }
    if (ITEM == 0)
        tile->unsorted_round = tile->crowded = 0;
    extent range = EMPTY_EXTENT;
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        range = widen(range, rows[i], in_row(i, count) ? rows[i] : 0);
    }
    return group_extent(&tile->group, range);
}

/* After prepare_tile, leaves the keys in the tile, sorted and visible to every item. */
INLINE void sort_tile_keys(local tile_space *tile, const key *rows, uint count, extent range) {
    spread_keys(tile, rows, range);
    bool sorted = ramp_separates(range, COUNTERS - LANES);
    if (ITEM * BLOCK_KEYS < count && !sorted) {
        key block[BLOCK_KEYS];
        load_block(tile, ITEM * BLOCK_KEYS, block);
        sort_16(block);
        store_block(tile, ITEM * BLOCK_KEYS, block);
    }
    local_barrier();
    merge_runs(tile, count, settle_blocks(tile, count, sorted) ? TILE_KEYS : BLOCK_KEYS);
}

INLINE void store_rows(const key *rows, uint count, global stored *to) {
    to += ITEM;
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        if (in_row(i, count))
            to[i * GROUP_ITEMS] = (stored)rows[i];
    }
}

INLINE void decode_rows(local tile_space *tile, sort_coding coding, key *rows) {
    UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
        rows[i] = *ROW_KEY(tile, i);
    }
    if (coding.flip | coding.bias) {
        UNROLL for (uint i = 0; i < BLOCK_KEYS; i++) {
            rows[i] = decode(coding, rows[i]);
        }
    }
}

INLINE void write_tile(local tile_space *tile, uint count, sort_coding coding, global stored *to) {
    key rows[BLOCK_KEYS];
    decode_rows(tile, coding, rows);
    store_rows(rows, count, to);
}
