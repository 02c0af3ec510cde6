/* Checks the offsets, and turns the segments into work for whole groups. No key is touched.
 *
 * A tiny segment needs no plan. One of up to half a tile gets a power of two of items, with a block of keys for each,
 * and those of a batch that get the same number are packed into jobs. A longer one is cut into pieces of one tile.
 * Bad offsets may ask for more than the lists hold, so every write to them is bounded. */

#define SEGMENTS_KERNEL(name)                                                                                          \
    GROUP_KERNEL void name(global stored *keys, global stored *scratch, global const uchar *offsets,                   \
                           global ulong *verdict, global uchar *work, const segments_call call)

#define PLAN   ((global segments_state *)work)
#define SPANS  LIST(segments_span, spans)
#define JOBS   LIST(segments_job, jobs)
#define PIECES LIST(segments_piece, pieces)

#define BATCH_SEGMENTS (GROUP_ITEMS * SEGMENTS_PER_ITEM)

#define TINY_KEYS (BLOCK_KEYS / 2)

/* A class is the logarithm of a segment's items, or one of these. */
#define LONG_CLASS 10
#define TINY_CLASS 11
#define IDLE_CLASS 12
#define CLASSES    13

typedef struct plan_space {
    uint counts[CLASSES];
    uint first_spans[LONG_CLASS], first_jobs[LONG_CLASS];
    uint first_pieces[BATCH_SEGMENTS];
    ushort long_segments[BATCH_SEGMENTS];
} plan_space;

/* A negative one comes out as more than any count. */
INLINE ulong offset_of(segments_call call, global const uchar *offsets, ulong index) {
    if (call.offset_bytes == sizeof(ulong))
        return ((global const ulong *)offsets)[call.offsets_offset + index];
    uint offset = ((global const uint *)offsets)[call.offsets_offset + index];
    return call.offsets_are_signed ? (ulong)(int)offset : offset;
}

INLINE uint pieces_in(ulong count) {
    return (uint)((count + TILE_KEYS - 1) / TILE_KEYS);
}

INLINE uint log2_up(uint number) {
    return 32 - clz(number - 1);
}

INLINE uint class_of(ulong count) {
    if (count <= TINY_KEYS)
        return count < 2 ? IDLE_CLASS : TINY_CLASS;
    return count > TILE_KEYS / 2 ? LONG_CLASS : log2_up(((uint)count - 1) / BLOCK_KEYS + 1);
}

/* For one item, once the classes are counted. */
INLINE void reserve_jobs(local plan_space *plan, global uchar *work) {
    uint spans = 0, jobs = 0;
    for (uint size_class = 0; GROUP_ITEMS / 2 >> size_class; size_class++) {
        plan->first_spans[size_class] = spans;
        plan->first_jobs[size_class] = jobs;
        spans += plan->counts[size_class];
        jobs += ((plan->counts[size_class] << size_class) + GROUP_ITEMS - 1) / GROUP_ITEMS;
    }
    uint first = atomic_add(&PLAN->jobs, jobs);
    for (uint size_class = 0; GROUP_ITEMS / 2 >> size_class; size_class++)
        plan->first_jobs[size_class] += first;
    if (plan->counts[TINY_CLASS])
        atomic_xchg(&PLAN->has_tiny, 1);
}

/* The segment that opens a job writes it too. */
INLINE void list_span(segments_call call, local plan_space *plan, global uchar *work, ulong batch_start,
                      segments_span span, uint size_class, uint rank) {
    ulong place = batch_start + plan->first_spans[size_class] + rank;
    SPANS[place] = span;
    uint job = plan->first_jobs[size_class] + (rank << size_class) / GROUP_ITEMS;
    if ((rank << size_class) % GROUP_ITEMS == 0 && job < call.job_capacity)
        JOBS[job] =
            (segments_job){place, min(plan->counts[size_class] - rank, (uint)GROUP_ITEMS >> size_class), size_class};
}

/* Neighbouring items share a segment, since it may have very many pieces. */
INLINE void list_pieces(segments_call call, local plan_space *plan, global const uchar *offsets, global uchar *work,
                        ulong batch_start) {
    for (uint rank = ITEM / LANES; rank < plan->counts[LONG_CLASS]; rank += GROUP_ITEMS / LANES) {
        ulong segment = batch_start + plan->long_segments[rank];
        ulong begin = offset_of(call, offsets, segment);
        ulong count = offset_of(call, offsets, segment + 1) - begin;
        uint first = plan->first_pieces[rank];
        uint passes = log2_up(pieces_in(count));
        uint pieces = min(pieces_in(count), sub_sat(call.piece_capacity, first));
        for (uint index = ITEM % LANES; index < pieces; index += LANES)
            PIECES[first + index] = (segments_piece){begin, count, index, passes};
    }
}

SEGMENTS_KERNEL(clear_plan) {
    if (ITEM == 0 && call.offset_bytes)
        *PLAN = (segments_state){.first_bad_batch = UINT_MAX};
}

/* A group for each batch. */
SEGMENTS_KERNEL(plan_segments) {
    local plan_space plan;
    ulong batch_start = (ulong)get_group_id(0) * BATCH_SEGMENTS;
    for (uint size_class = ITEM; size_class < CLASSES; size_class += GROUP_ITEMS)
        plan.counts[size_class] = 0;
    local_barrier();

    ulong begins[SEGMENTS_PER_ITEM], counts[SEGMENTS_PER_ITEM];
    uint ranks[SEGMENTS_PER_ITEM];
    bool any_bad = false;
    UNROLL for (uint i = 0; i < SEGMENTS_PER_ITEM; i++) {
        ulong segment = batch_start + ROW_INDEX(i);
        begins[i] = segment < call.segments ? offset_of(call, offsets, segment) : 0;
        ulong end = segment < call.segments ? offset_of(call, offsets, segment + 1) : 0;
        bool is_bad = end < begins[i] || end > call.count;
        any_bad |= is_bad;
        counts[i] = is_bad ? 0 : end - begins[i];
    }
    UNROLL for (uint i = 0; i < SEGMENTS_PER_ITEM; i++) {
        ranks[i] = atomic_inc(&plan.counts[class_of(counts[i])]);
        if (class_of(counts[i]) == LONG_CLASS) {
            plan.long_segments[ranks[i]] = (ushort)ROW_INDEX(i);
            plan.first_pieces[ranks[i]] = atomic_add(&PLAN->pieces, pieces_in(counts[i]));
            atomic_max(&PLAN->passes, log2_up(pieces_in(counts[i])));
        }
    }
    if (any_bad)
        atomic_min(&PLAN->first_bad_batch, (uint)get_group_id(0));
    local_barrier();
    if (ITEM == 0 && call.segments)
        reserve_jobs(&plan, work);
    local_barrier();

    UNROLL for (uint i = 0; i < SEGMENTS_PER_ITEM; i++) {
        uint size_class = class_of(counts[i]);
        if (size_class < LONG_CLASS)
            list_span(call, &plan, work, batch_start, begins[i] << SEGMENTS_COUNT_BITS | counts[i], size_class,
                      ranks[i]);
    }
    list_pieces(call, &plan, offsets, work, batch_start);
}

/* Whether the keys may be touched. */
INLINE bool offsets_are_good(segments_call call, global uchar *work) {
    return call.offset_bytes && PLAN->first_bad_batch == UINT_MAX;
}

/* 0, or 1 + the index of the first bad offset. */
INLINE ulong verdict_on(segments_call call, global const uchar *offsets, uint first_bad_batch) {
    ulong previous = 0;
    for (ulong i = (ulong)first_bad_batch * BATCH_SEGMENTS; first_bad_batch != UINT_MAX && i <= call.segments; i++) {
        ulong offset = offset_of(call, offsets, i);
        if (offset < previous || offset > call.count)
            return i + 1;
        previous = offset;
    }
    return 0;
}
