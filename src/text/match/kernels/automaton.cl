/* The automaton of the reversed words. Run backwards, it names the longest word that starts at each position.
 * -DMOVE_BITS=16|32
 * -DLOCAL_BYTES=n: so much of the rows, which start with the busiest, is kept in local memory
 * -DALL_LOCAL=1 if that is all of them; -DHAS_NODES=1 if some states have no row */

#define MATCH_KERNEL(name)                                                                                             \
    GROUP_KERNEL void name(global const uchar *text, global const uchar *tables, global uint *work,                    \
                           global uint *batch, global ulong *matches, const match_call call)

#define TABLE(type, name) ((global const type *)(tables + call.tables.name##_at))
#define STATE             ((global match_state *)work)

#if MOVE_BITS == 16
typedef ushort stored_move;
#else
typedef uint stored_move;
#endif

#define LOCAL_MOVES (LOCAL_BYTES * 8 / MOVE_BITS)

typedef struct near_tables {
    uchar classes[256];
    stored_move moves[LOCAL_MOVES];
} near_tables;

typedef struct automaton {
    local const near_tables *near;
    global const stored_move *moves;
    global const match_node *nodes;
    global const uchar *labels;
    global const uint *ranks;
    uint classes, rows;
} automaton;

/* A barrier must follow. */
INLINE automaton load_automaton(local near_tables *near, global const uchar *tables, match_call call) {
    uint moves = min(call.tables.rows * call.tables.classes, (uint)LOCAL_MOVES);
    for (uint i = ITEM; i < moves; i += GROUP_ITEMS)
        near->moves[i] = TABLE(stored_move, moves)[i];
    for (uint i = ITEM; i < (call.chunks ? 256 : 0); i += GROUP_ITEMS)
        near->classes[i] = TABLE(uchar, classes)[i];
    return (automaton){near,
                       TABLE(stored_move, moves),
                       TABLE(match_node, nodes),
                       TABLE(uchar, labels),
                       TABLE(uint, ranks),
                       call.tables.classes,
                       call.tables.rows};
}

INLINE uint next_move(automaton machine, uint move, uint byte) {
    uint label = machine.near->classes[byte];
    uint state = move / 2;
#if HAS_NODES
    for (; state >= machine.rows; state = machine.nodes[state].fallback)
        for (uint child = machine.nodes[state].first_child; child < machine.nodes[state + 1].first_child; child++)
            if (machine.labels[child] == label)
                return 2 * child + (machine.ranks[child] != 0);
#endif
    uint index = state * machine.classes + label;
    if (ALL_LOCAL || index < LOCAL_MOVES)
        return machine.near->moves[index];
    return machine.moves[index];
}

/* 16 bytes of the text, from a position that is a multiple of that. */
INLINE uint4 load_text(global const uchar *text) {
#if HAS_PTX
    return *(global const uint4 *)text; /* elsewhere a buffer may be a caller's own memory, with any alignment */
#else
    return as_uint4(vload16(0, text));
#endif
}

INLINE uint byte_of(uint4 bytes, uint index) {
    uint word = index < 4 ? bytes.x : index < 8 ? bytes.y : index < 12 ? bytes.z : bytes.w;
#ifdef __ENDIAN_LITTLE__
    return word >> index % 4 * 8 & 0xff;
#else
    return word >> (24 - index % 4 * 8) & 0xff;
#endif
}
