/* A scan, a tile at a time in local memory. Each item takes a run of neighbouring elements there.
 *
 * What comes before a tile is found in one of two ways. Any device can total some ranges first, and then scan each
 * range, which reads the input twice. Where a group may wait for one that has already started, a single pass does.
 * -DITEM_VECTORS=an odd number, so that neighbouring items use different banks
 * -DSINGLE_PASS=0|1 */

#define TILE_VECTORS  (GROUP_ITEMS * ITEM_VECTORS)
#define TILE_ELEMENTS (TILE_VECTORS * VECTOR_ELEMENTS)

typedef struct tile_space {
    union {
        uint4 vectors[TILE_VECTORS];
        element elements[TILE_ELEMENTS];
    };
    prefix_space group;
} tile_space;

INLINE uint tile_count(scan_call call, ulong start) {
    return (uint)min((ulong)TILE_ELEMENTS, call.count - start);
}

/* Brings in the tile at `start`, and combines the items' runs. */
INLINE prefix load_tile(scan_call call, local tile_space *tile, global const element *in, ulong start) {
    global const element *from = in + call.in_offset + start;
    uint count = tile_count(call, start);
    if (count == TILE_ELEMENTS && is_vector_aligned(from)) {
        uint4 vectors[ITEM_VECTORS];
        UNROLL for (uint i = 0; i < ITEM_VECTORS; i++) {
            vectors[i] = ((global const uint4 *)from + ITEM)[i * GROUP_ITEMS];
        }
        UNROLL for (uint i = 0; i < ITEM_VECTORS; i++) {
            (tile->vectors + ITEM)[i * GROUP_ITEMS] = vectors[i];
        }
    } else {
        for (uint row = ITEM; row < TILE_ELEMENTS; row += TILE_VECTORS) {
            element elements[ITEM_VECTORS];
            UNROLL for (uint i = 0; i < ITEM_VECTORS; i++) {
                elements[i] = row + i * GROUP_ITEMS < count ? from[row + i * GROUP_ITEMS] : (element)call.identity;
            }
            UNROLL for (uint i = 0; i < ITEM_VECTORS; i++) {
                tile->elements[row + i * GROUP_ITEMS] = elements[i];
            }
        }
    }
    local_barrier();
    local uint4 *run = tile->vectors + ITEM * ITEM_VECTORS;
    value total = NOTHING;
    for (uint i = 0; i < ITEM_VECTORS; i++)
        total = combine_vector(call, total, run[i]);
    return group_prefix(call, &tile->group, total);
}

/* Scans each item's run onward from `running`, and writes the tile out. */
INLINE void store_tile(scan_call call, local tile_space *tile, value running, global element *out, ulong start) {
    local uint4 *run = tile->vectors + ITEM * ITEM_VECTORS;
    element previous = lower(call, running);
    for (uint i = 0; i < ITEM_VECTORS; i++) {
        vector each = {run[i]};
        UNROLL for (uint k = 0; k < VECTOR_ELEMENTS; k++) {
            running = combine(running, lift(call, each.elements[k]));
            element latest = lower(call, running);
            each.elements[k] = call.exclusive ? previous : latest;
            previous = latest;
        }
        run[i] = each.whole;
    }
    local_barrier();
    global element *to = out + call.out_offset + start;
    uint count = tile_count(call, start);
    if (count == TILE_ELEMENTS && is_vector_aligned(to)) {
        UNROLL for (uint i = 0; i < ITEM_VECTORS; i++) {
            ((global uint4 *)to + ITEM)[i * GROUP_ITEMS] = (tile->vectors + ITEM)[i * GROUP_ITEMS];
        }
    } else {
        for (uint i = ITEM; i < count; i += GROUP_ITEMS)
            to[i] = tile->elements[i];
    }
    local_barrier();
}

#if !SINGLE_PASS

/* After total_ranges. A range is whole tiles. */
SCAN_KERNEL(scan_parts) {
    local tile_space tile;
    value carry = total_of_ranges(call, &tile.group, work, get_group_id(0));
    local_barrier();
    ulong start = get_group_id(0) * call.part_elements;
    for (ulong end = min(start + call.part_elements, call.count); start < end; start += TILE_ELEMENTS) {
        prefix within = load_tile(call, &tile, in, start);
        value running = combine(carry, within.before);
        carry = combine(carry, within.total);
        store_tile(call, &tile, running, out, start);
    }
}

#else

/* The groups publish their totals in a tree. A node of level 0 is a tile's, and a node above is the total of FAN nodes
 * below, which the last of their tiles works out. So what comes before a tile is, for each digit of its number, that
 * many nodes of that level. Unlike a running total passed from tile to tile, this makes no long chain of waits, and
 * adds floats in the same order however the groups are timed. */
#define FAN        (1u << SCAN_LEVEL_BITS)
#define MAX_LEVELS (32 / SCAN_LEVEL_BITS + 1)

#define NEXT_TILE  ((global uint *)work)
#define TREE       ((volatile global ulong *)(work + SCAN_TREE_AT))

/* Each word of a value shares a ulong with its own mark, so no fence is needed. */
#define NODE_SLOTS (SCAN_NODE_BYTES / sizeof(ulong))
#define PUBLISHED  ((ulong)1 << 32)

INLINE uint number_at(uint tile, uint level) {
    return tile >> level * SCAN_LEVEL_BITS;
}

INLINE volatile global ulong *node_at(scan_call call, global uchar *work, uint level, uint number) {
    for (uint below = 0; below < level; below++)
        number += number_at(call.parts, below);
    return TREE + (size_t)number * NODE_SLOTS;
}

INLINE void publish(volatile global ulong *node, value total) {
    value_words parts = {total};
    if (ITEM == 0) {
        UNROLL for (uint i = 0; i < VALUE_WORDS; i++) {
            node[i] = PUBLISHED | parts.words[i];
        }
    }
}

INLINE value await(volatile global ulong *node) {
    value_words parts;
    for (ulong marks = 0; !marks;) {
        marks = PUBLISHED;
        UNROLL for (uint i = 0; i < VALUE_WORDS; i++) {
            ulong slot = node[i];
            marks &= slot;
            parts.words[i] = (uint)slot;
        }
    }
    return parts.whole;
}

/* The total of the nodes that come before `tile` within their parents, from level `low` up to `end`. */
INLINE value total_before(scan_call call, local prefix_space *space, global uchar *work, uint tile, uint low,
                          uint end) {
    value total = NOTHING;
    for (uint i = low * FAN + ITEM; i < end * FAN; i += GROUP_ITEMS) {
        uint own = number_at(tile, i / FAN);
        if (i % FAN < own % FAN)
            total = combine(total, await(node_at(call, work, i / FAN, own - own % FAN + i % FAN)));
    }
    local_barrier();
    return group_prefix(call, space, total).total;
}

SCAN_KERNEL(clear_tree) {
    size_t slot = get_global_id(0);
    if (slot == 0 && call.count)
        *NEXT_TILE = 0;
    if (slot < (size_t)call.nodes * NODE_SLOTS)
        TREE[slot] = 0;
}

/* After clear_tree. Tiles are claimed in order, so a group waits only for those that are running or done. */
SCAN_KERNEL(scan_parts) {
    local tile_space tile;
    local uint claimed;
    if (ITEM == 0)
        claimed = call.parts > 1 ? atomic_inc(NEXT_TILE) : 0;
    local_barrier();
    uint number = claimed;
    ulong start = (ulong)number * TILE_ELEMENTS;
    prefix within = load_tile(call, &tile, in, start);

    value total = within.total;
    if (call.parts > 1)
        publish(node_at(call, work, 0, number), total);
    for (uint level = 0; number_at(number, level) % FAN == FAN - 1; level++) {
        total = combine(total_before(call, &tile.group, work, number, level, level + 1), total);
        publish(node_at(call, work, level + 1, number_at(number, level + 1)), total);
        local_barrier();
    }
    value carry = total_before(call, &tile.group, work, number, 0, MAX_LEVELS);
    store_tile(call, &tile, combine(carry, within.before), out, start);
}

#endif
