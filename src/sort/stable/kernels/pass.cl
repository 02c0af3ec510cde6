/* A stable sort is a pass for each byte of the keys, from the lowest. scatter.cl moves the pairs, and either planned.cl
 * or chained.cl tells it where to. A pass in which no key's byte differs is left out, and keys that are in order need
 * none. That is found on the device, so every pass is launched, and works out whether it runs, and between which
 * buffers.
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

/* A bit for each byte in which the keys differ, and OUT_OF_ORDER. */
#define SURVEY       (((global stable_state *)work)->survey)
#define OUT_OF_ORDER (1u << STABLE_MAX_PASSES)

#define TILE_KEYS (GROUP_ITEMS * ITEM_KEYS)

/* Each item looks after consecutive bins. */
#define ITEM_BINS         ((STABLE_BINS + GROUP_ITEMS - 1) / GROUP_ITEMS)
#define FOR_OWN_BINS(bin) for (uint own = 0, bin = ITEM * ITEM_BINS; own < ITEM_BINS && bin < STABLE_BINS; own++, bin++)

/* Pairs go back and forth between the scratch and their home, where the last pass leaves them. The first pass reads the
 * caller's keys, and codes them; the last decodes them. */
typedef struct route {
    uint earlier_passes;
    bool runs, is_first, is_last, goes_home;
} route;

INLINE route route_of(stable_call call, uint survey) {
    uint moves = survey & OUT_OF_ORDER ? survey - OUT_OF_ORDER : 0;
    /* To end where they began, keys move an even number of times. The first pass that is left out makes the copy. */
    if (!call.keeps_keys && popcount(moves) % 2)
        moves |= moves + 1;
    uint earlier = moves & ((1u << call.pass) - 1);
    uint later = moves >> call.pass >> 1;
    return (route){popcount(earlier), moves >> call.pass & 1, earlier == 0, later == 0, popcount(later) % 2 == 0};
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

/* All NaNs compare equal, but a coded key keeps its bits. */
INLINE key comparable(stable_call call, key number) {
    return number > (key)call.greatest ? (stored)KEY_MAX : number;
}

INLINE uint digit_of(key number, uint pass) {
    return (uint)(number >> 8 * pass) % STABLE_BINS;
}
