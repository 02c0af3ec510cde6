/* A stable sort is a pass for each byte of the keys, from the lowest: count_digits, plan_places, then scatter_pairs.
 * A pass in which no key's byte differs is left out, and keys that are in order need none. That is decided on the
 * device, so every pass is launched, and works out for itself whether it runs, and between which buffers.
 * -DVALUE_BITS=32|64: of what moves with a key
 * -DPLACE_BITS=32|64: of a place in the arrays
 * -DITEM_KEYS=n: keys of a tile for each item */

#if VALUE_BITS == 64
typedef ulong value;
#else
typedef uint value;
#endif

#if PLACE_BITS == 64
typedef ulong place;
#else
typedef uint place;
#endif

#define STABLE_KERNEL(name)                                                                                            \
    GROUP_KERNEL void name(global stored *keys, global value *values, global stored *key_scratch,                      \
                           global value *value_scratch, global stored *key_spare, global uchar *work,                  \
                           const stable_call call)

#define MOVES (((global stable_state *)work)->moves)

#define TILE_KEYS (GROUP_ITEMS * ITEM_KEYS)

/* Each item looks after consecutive bins. */
#define ITEM_BINS         ((STABLE_BINS + GROUP_ITEMS - 1) / GROUP_ITEMS)
#define FOR_OWN_BINS(bin) for (uint own = 0, bin = ITEM * ITEM_BINS; own < ITEM_BINS && bin < STABLE_BINS; own++, bin++)

/* A team of items holds a stretch of a tile, in rows of one key for each item. */
#define TEAMS      (WARP_PTX ? GROUP_ITEMS / 32 : GROUP_ITEMS < 8 ? GROUP_ITEMS : 8)
#define TEAM_ITEMS (GROUP_ITEMS / TEAMS)
#define TEAM_KEYS  (TEAM_ITEMS * ITEM_KEYS)
#define TEAM       (ITEM / TEAM_ITEMS)
#define FIRST_KEY  (TEAM * TEAM_KEYS + ITEM % TEAM_ITEMS)

#define FOR_ROWS(row) UNROLL for (uint row = 0; row < ITEM_KEYS; row++)

/* Pairs go back and forth between the scratch and their home, where the last pass leaves them. The first pass reads the
 * caller's keys, and codes them; the last decodes them. */
typedef struct route {
    bool runs, is_first, is_last, goes_home;
} route;

INLINE route route_of(uint moves, uint pass) {
    uint later = moves >> pass >> 1;
    return (route){moves >> pass & 1, (moves & ((1u << pass) - 1)) == 0, later == 0, popcount(later) % 2 == 0};
}

#define KEY_HOME         (call.keeps_keys ? key_spare : keys + call.key_offset)
#define KEY_SOURCE(path) ((path).is_first ? keys + call.key_offset : (path).goes_home ? key_scratch : KEY_HOME)

typedef struct tile {
    place first;
    uint count;
} tile;

INLINE tile tile_at(stable_call call, uint index) {
    place first = (place)index * TILE_KEYS;
    return (tile){first, (uint)min((place)call.count - first, (place)TILE_KEYS)};
}

/* Whether this item has a key in the row, in a form that compares with a constant. */
INLINE bool holds_key(tile part, uint row) {
    return (int)(part.count - FIRST_KEY) > (int)(row * TEAM_ITEMS);
}

/* Past its end, a tile repeats its last element. */
#define LOAD_ROWS(rows, from, part)                                                                                    \
    do {                                                                                                               \
        if ((part).count == TILE_KEYS) {                                                                               \
            FOR_ROWS(row) {                                                                                            \
                (rows)[row] = ((from) + (part).first + FIRST_KEY)[row * TEAM_ITEMS];                                   \
            }                                                                                                          \
        } else {                                                                                                       \
            FOR_ROWS(row) {                                                                                            \
                (rows)[row] = ((from) + (part).first)[min(FIRST_KEY + row * TEAM_ITEMS, (part).count - 1)];            \
            }                                                                                                          \
        }                                                                                                              \
    } while (0)

INLINE void encode_rows(sort_coding coding, key *numbers) {
    FOR_ROWS(row) {
        numbers[row] = encode(coding, numbers[row]);
    }
}

/* What is not a key sorts behind all the keys, in every pass. */
INLINE void pad_rows(tile part, key *numbers) {
    if (part.count < TILE_KEYS) {
        FOR_ROWS(row) {
            numbers[row] = holds_key(part, row) ? numbers[row] : KEY_MAX;
        }
    }
}

/* All NaNs compare equal, but a coded key keeps its bits. */
INLINE key comparable(stable_call call, key number) {
    return number > (key)call.greatest ? KEY_MAX : number;
}

INLINE uint digit_of(stable_call call, key number) {
#if WARP_PTX
    uint low = (uint)number;
    uint digit;
    __asm__("prmt.b32 %0, %1, 0, %2;"
            : "=r"(digit)
            : "r"(KEY_BITS == 64 && call.pass >= 4 ? (uint)(number >> EXTRA_BITS) : low), "r"(0x4440 | call.pass % 4));
#else
    uint digit = (uint)(number >> 8 * call.pass) % STABLE_BINS;
#endif
    return number > (key)call.greatest ? STABLE_BINS - 1 : digit;
}
