/* Writing a staged tile out: a run for each digit.
 *
 * What bounds a pass is the sectors of memory that it writes in part. Those at the ends of a run cannot be helped, but
 * no other is split: runs are cut into pieces at the ends of sectors, and a crew of items writes each piece.
 * -DPIECE_KEYS=n: the most in a piece; a multiple of 16 */

#define CREW_ITEMS (GROUP_ITEMS < 16 ? GROUP_ITEMS : 16)
#define PIECE_ROWS (PIECE_KEYS / CREW_ITEMS)

/* One vector, so that it takes one load. x is the place at which the piece's first sector starts. y has the slot that
 * answers to x, which may be negative, and the piece's start and end from there: 16, 8 and 8 bits. */
#if PLACE_BITS == 64
typedef ulong2 piece;
#else
typedef uint2 piece;
#endif

typedef struct piece_list {
    piece pieces[STABLE_MAX_PIECES(TILE_KEYS, PIECE_KEYS)];
    uint count;
} piece_list;

typedef struct run {
    uint count, first_slot, first_piece;
} run;

/* Room is made before a run's place is known, for the least lucky one. So the last piece may be empty. */
INLINE uint pieces_of(uint count) {
    return count ? STABLE_PIECES(count, PIECE_KEYS) : 0;
}

INLINE void cut_run(local piece_list *list, run whole, place first) {
    uint lead = first % STABLE_SECTOR_KEYS;
    for (uint i = 0; i < pieces_of(whole.count); i++) {
        int offset = (int)(i * PIECE_KEYS - lead);
        uint end = (uint)clamp((int)whole.count - offset, 0, PIECE_KEYS);
        list->pieces[whole.first_piece + i] =
            (piece)(first + offset, (whole.first_slot + offset) << 16 | (i ? 0 : lead) << 8 | end);
    }
}

INLINE bool in_piece(piece part, uint lane, uint row) {
    return (int)((uchar)part.y - lane) > (int)(row * CREW_ITEMS) &&
           (row * CREW_ITEMS >= STABLE_SECTOR_KEYS || lane + row * CREW_ITEMS >= (uchar)(part.y >> 8));
}

/* A piece's rows are all read before any is written, so that the reads overlap. */
#define DEFINE_WRITE(name, staged_type, written_type)                                                                  \
    INLINE void name(local const piece_list *list, local const staged_type *staged, global written_type *to) {         \
        uint lane = ITEM % CREW_ITEMS;                                                                                 \
        uint count = list->count;                                                                                      \
        _Pragma("unroll 1") for (uint i = ITEM / CREW_ITEMS; i < count; i += GROUP_ITEMS / CREW_ITEMS) {               \
            piece part = list->pieces[i];                                                                              \
            int slot = ((int)part.y >> 16) + (int)lane;                                                                \
            staged_type rows[PIECE_ROWS];                                                                              \
            UNROLL for (uint row = 0; row < PIECE_ROWS; row++) {                                                       \
                rows[row] = in_piece(part, lane, row) ? staged[slot + (int)(row * CREW_ITEMS)] : 0;                    \
            }                                                                                                          \
            UNROLL for (uint row = 0; row < PIECE_ROWS; row++) {                                                       \
                if (in_piece(part, lane, row))                                                                         \
                    (to + (part.x + lane))[row * CREW_ITEMS] = (written_type)rows[row];                                \
            }                                                                                                          \
        }                                                                                                              \
    }

DEFINE_WRITE(write_keys, key, stored)
DEFINE_WRITE(write_values, value, value)
DEFINE_WRITE(write_widened, value, ulong)
