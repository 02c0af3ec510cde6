#include "sort/host/isa/split_table.h"

/* A set lane follows the set lanes before it. A clear one moves up past the set lanes after it. */
#define PLACE(mask, lane)                                                                                              \
    ((mask) >> (lane)&1 ? __builtin_popcount((mask) % (1 << (lane))) : (lane) + __builtin_popcount((mask) >> (lane)))
#define LANE(mask, lane) ((uint32_t)(lane) << 4 * PLACE(mask, lane))
#define ENTRY(m)         (LANE(m, 1) | LANE(m, 2) | LANE(m, 3) | LANE(m, 4) | LANE(m, 5) | LANE(m, 6) | LANE(m, 7))

#define ENTRIES_4(m)  ENTRY(m), ENTRY((m) + 1), ENTRY((m) + 2), ENTRY((m) + 3)
#define ENTRIES_16(m) ENTRIES_4(m), ENTRIES_4((m) + 4), ENTRIES_4((m) + 8), ENTRIES_4((m) + 12)
#define ENTRIES_64(m) ENTRIES_16(m), ENTRIES_16((m) + 16), ENTRIES_16((m) + 32), ENTRIES_16((m) + 48)

const uint32_t cleat_split_table[256] = {ENTRIES_64(0), ENTRIES_64(64), ENTRIES_64(128), ENTRIES_64(192)};
