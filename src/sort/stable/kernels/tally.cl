/* Counting the digits of a range of keys, and surveying the keys on the way. */

/* Keys that an item loads at once. */
#define TALLY_ROWS 8

/* What an item has seen of the keys. */
typedef struct sighting {
    key very_first, differing_bits;
    bool descends;
} sighting;

typedef struct tally {
    global const stored *from;
    bool is_coded, surveys;
    uint first_pass, passes; /* that it counts for */
    local uint *counts;      /* STABLE_BINS for each of them */
} tally;

/* Most of a tally's work would go on the coding, which for integers is one operation. */
INLINE void load_comparable(stable_call call, tally job, place index, uint rows, key *numbers) {
    UNROLL for (uint row = 0; row < rows; row++) {
        numbers[row] = (job.from + index)[row * GROUP_ITEMS];
    }
    if (call.coding.negative_flip) {
        UNROLL for (uint row = 0; row < rows; row++) {
            numbers[row] = comparable(call, job.is_coded ? numbers[row] : encode(call.coding, numbers[row]));
        }
    } else {
        UNROLL for (uint row = 0; row < rows; row++) {
            numbers[row] ^= job.is_coded ? 0 : (key)(call.coding.flip ^ call.coding.bias);
        }
    }
}

INLINE sighting start_sighting(stable_call call, tally job) {
    sighting seen = {0, 0, false};
    load_comparable(call, job, 0, 1, &seen.very_first);
    return seen;
}

INLINE void tally_rows(stable_call call, tally job, sighting *seen, place index, uint rows) {
    key numbers[TALLY_ROWS];
    load_comparable(call, job, index, rows, numbers);
    UNROLL for (uint row = 0; row < rows; row++) {
        seen->differing_bits |= numbers[row] ^ seen->very_first;
        UNROLL for (uint i = 0; i < job.passes; i++) {
            atomic_inc(&job.counts[i * STABLE_BINS + digit_of(numbers[row], job.first_pass + i)]);
        }
    }
    if (job.surveys && !seen->descends && index + (rows - 1) * GROUP_ITEMS + 1 < (place)call.count) {
        key next[TALLY_ROWS];
        load_comparable(call, job, index + 1, rows, next);
        UNROLL for (uint row = 0; row < rows; row++) {
            seen->descends |= numbers[row] > next[row];
        }
    }
}

/* The very last key has no next, so it is never one of several rows. */
INLINE void tally_range(stable_call call, tally job, sighting *seen, place first, uint count) {
    uint in_rows = count - (first + count == (place)call.count);
    in_rows -= in_rows % (TALLY_ROWS * GROUP_ITEMS);
    for (uint i = 0; i < in_rows; i += TALLY_ROWS * GROUP_ITEMS)
        tally_rows(call, job, seen, first + i + ITEM, TALLY_ROWS);
    for (uint i = in_rows + ITEM; i < count; i += GROUP_ITEMS)
        tally_rows(call, job, seen, first + i, 1);
}

INLINE uint survey_of(sighting seen) {
    uint survey = seen.descends ? OUT_OF_ORDER : 0;
    for (uint byte = 0; byte < KEY_BITS / 8; byte++)
        survey |= (uint)((uchar)(seen.differing_bits >> 8 * byte) != 0) << byte;
    return survey;
}
