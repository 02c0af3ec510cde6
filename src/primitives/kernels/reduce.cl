/* A reduction: each group totals one range of the input, and then one group totals those. */

#define TOTALS ((global value *)work)

/* Takes the elements in the same order wherever they lie in memory, so that a float sum does not depend on that. */
INLINE value item_share(scan_call call, global const element *from, ulong count) {
    value total = NOTHING;
    ulong next = ITEM;
    ulong whole_vectors = is_vector_aligned(from) ? count / VECTOR_ELEMENTS : 0;
    for (; next + (SCAN_STEP_VECTORS - 1) * GROUP_ITEMS < whole_vectors; next += SCAN_STEP_VECTORS * GROUP_ITEMS) {
        uint4 vectors[SCAN_STEP_VECTORS];
        UNROLL for (uint i = 0; i < SCAN_STEP_VECTORS; i++) {
            vectors[i] = ((global const uint4 *)from + next)[i * GROUP_ITEMS];
        }
        UNROLL for (uint i = 0; i < SCAN_STEP_VECTORS; i++) {
            total = combine_vector(call, total, vectors[i]);
        }
    }
    for (next *= VECTOR_ELEMENTS; next < count; next += GROUP_ITEMS * VECTOR_ELEMENTS) {
        vector each;
        UNROLL for (uint i = 0; i < VECTOR_ELEMENTS; i++) {
            each.elements[i] = next + i < count ? from[next + i] : (element)call.identity;
        }
        total = combine_vector(call, total, each.whole);
    }
    return total;
}

/* The total of the first `ranges`. */
INLINE value total_of_ranges(scan_call call, local prefix_space *space, global uchar *work, uint ranges) {
    value total = NOTHING;
    for (uint i = ITEM; i < ranges; i += GROUP_ITEMS)
        total = combine(total, TOTALS[i]);
    return group_prefix(call, space, total).total;
}

SCAN_KERNEL(total_ranges) {
    local prefix_space space;
    ulong start = get_group_id(0) * call.part_elements;
    value mine = item_share(call, in + call.in_offset + start, min(call.part_elements, call.count - start));
    value total = group_prefix(call, &space, mine).total;
    if (ITEM == 0 && call.count)
        TOTALS[get_group_id(0)] = total;
}

SCAN_KERNEL(write_result) {
    local prefix_space space;
    value total = total_of_ranges(call, &space, work, call.parts);
    if (ITEM == 0 && call.reducing)
        ((global result *)out)[call.out_offset] = result_of(call, total);
}
