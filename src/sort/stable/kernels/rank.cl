/* The stable order of a tile's keys by one digit. Each team counts its own keys; a scan turns the counts into the slot
 * of each team's first key of each digit; and each team then hands those slots out, in the order of its keys. */

/* A team of items holds a stretch of a tile, in rows of one key for each item. */
#define TEAMS      (WARP_PTX ? GROUP_ITEMS / 32 : GROUP_ITEMS < 8 ? GROUP_ITEMS : 8)
#define TEAM_ITEMS (GROUP_ITEMS / TEAMS)
#define TEAM_KEYS  (TEAM_ITEMS * ITEM_KEYS)
#define TEAM       (ITEM / TEAM_ITEMS)
#define FIRST_KEY  (TEAM * TEAM_KEYS + ITEM % TEAM_ITEMS)

#define FOR_ROWS(row) UNROLL for (uint row = 0; row < ITEM_KEYS; row++)

typedef struct rank_space {
    uint next[TEAMS][STABLE_BINS];
#if !WARP_PTX
    ushort turns[TEAM_KEYS][TEAMS];
#endif
} rank_space;

#if WARP_PTX

INLINE void team_barrier(void) {
    __asm__ volatile("bar.warp.sync -1;" ::: "memory");
}

#define KEEP_LANES_THAT_AGREE(bit)                                                                                     \
    "and.b32 votes, %1, " #bit "; setp.ne.u32 set, votes, 0; vote.sync.ballot.b32 votes, set, -1;"                     \
    "@!set mad.lo.s32 votes, votes, %2, %2; and.b32 %0, %0, votes;"

/* Eight ballots take less time than match.any, which is slower the more the digits differ. They keep the unit for logic
 * busy, so the multiplier inverts the votes, with a -1 that the compiler cannot see through. */
INLINE uint earlier_lanes_with(uint digit) {
    int minus_one = -(int)get_work_dim();
    uint lanes;
    __asm__("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes));
    /* clang-format off */
    __asm__ volatile("{ .reg .pred set; .reg .b32 votes;"
                     KEEP_LANES_THAT_AGREE(1) KEEP_LANES_THAT_AGREE(2) KEEP_LANES_THAT_AGREE(4)
                     KEEP_LANES_THAT_AGREE(8) KEEP_LANES_THAT_AGREE(16) KEEP_LANES_THAT_AGREE(32)
                     KEEP_LANES_THAT_AGREE(64) KEEP_LANES_THAT_AGREE(128) "}"
                     : "+r"(lanes) : "r"(digit), "r"(minus_one));
    /* clang-format on */
    return popcount(lanes);
}

/* Replaces each digit with its key's slot. */
INLINE void hand_out_slots(local rank_space *space, uint *digits) {
    local uint *next = space->next[TEAM];
    FOR_ROWS(row) {
        uint digit = digits[row];
        digits[row] = next[digit] + earlier_lanes_with(digit);
        team_barrier();
        atomic_inc(&next[digit]);
        team_barrier();
    }
}

#else

#define team_barrier local_barrier

/* Replaces each digit with its key's slot. Nothing orders a team's items, so one goes through all its keys. */
INLINE void hand_out_slots(local rank_space *space, uint *digits) {
    FOR_ROWS(row) {
        space->turns[row * TEAM_ITEMS + ITEM % TEAM_ITEMS][TEAM] = (ushort)digits[row];
    }
    local_barrier();
    if (ITEM < TEAMS)
        for (uint turn = 0; turn < TEAM_KEYS; turn++)
            space->turns[turn][ITEM] = (ushort)space->next[ITEM][space->turns[turn][ITEM]]++;
    local_barrier();
    /* Volatile, or PoCL 7.1 reads them again once keys are staged over them. */
    FOR_ROWS(row) {
        digits[row] = *(volatile local ushort *)&space->turns[row * TEAM_ITEMS + ITEM % TEAM_ITEMS][TEAM];
    }
}

#endif

INLINE void count_by_team(local rank_space *space, const uint *digits) {
    local uint *counts = space->next[TEAM];
    for (uint i = 0; i < STABLE_BINS / TEAM_ITEMS; i++)
        counts[i * TEAM_ITEMS + ITEM % TEAM_ITEMS] = 0;
    team_barrier();
    FOR_ROWS(row) {
        atomic_inc(&counts[digits[row]]);
    }
    local_barrier();
}

INLINE uint count_of_bin(local const rank_space *space, uint bin) {
    uint count = 0;
    for (uint team = 0; team < TEAMS; team++)
        count += space->next[team][bin];
    return count;
}

/* Turns the teams' counts of a digit into their first slots. */
INLINE void open_bin(local rank_space *space, uint bin, uint slot) {
    for (uint team = 0; team < TEAMS; team++) {
        uint count = space->next[team][bin];
        space->next[team][bin] = slot;
        slot += count;
    }
}
