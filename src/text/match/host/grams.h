/* The sieve of grams. Words fall into four classes by length, and a longer word has grams further in to check. The
 * offsets a < b < d suit the lengths in the dictionary, and c is half of d:
 *
 *     length from   grams at   bits
 *     4             0          0
 *     4 + a         0, a       1, 4
 *     4 + b         0, b       2, 5
 *     4 + d         0, c, d    3, 6, 7
 *
 * A byte of the table says in which of these eight roles a gram with that hash occurs. A position passes if all the
 * grams of one class are in place. Words shorter than a gram take the first two rows with their pairs of bytes. */
#ifndef CLEAT_TEXT_MATCH_HOST_GRAMS_H
#define CLEAT_TEXT_MATCH_HOST_GRAMS_H

#include "text/match/host/sieve.h"

enum { CLEAT_GRAM_ROLES_BYTES = CLEAT_SIEVE_MAX_BLOCKS * CLEAT_SIEVE_BLOCK + CLEAT_SIEVE_REACH };

/* The classes that pass, in the low four bits of each byte. `load` reads the roles as an integer or a vector. */
#define CLEAT_GRAM_CLASSES(load, roles, offsets)                                                                       \
    (load(roles) & (CLEAT_EACH_BYTE | (load((roles) + (offsets)[0]) >> 3 & 2 * CLEAT_EACH_BYTE) |                      \
                    (load((roles) + (offsets)[1]) >> 3 & 4 * CLEAT_EACH_BYTE) |                                        \
                    (load((roles) + (offsets)[2]) >> 3 & load((roles) + (offsets)[3]) >> 4 & 8 * CLEAT_EACH_BYTE)))

/* A hash of 32 - `shift` bits. */
static inline size_t cleat_hash_gram(uint32_t gram, unsigned shift) {
    return (gram * 0x9e3779b1u) >> shift;
}

/* Writes the roles at each position of the blocks, and as far past them as the offsets reach. */
void cleat_gram_roles(const cleat_sieve *sieve, const uint8_t *text, size_t blocks, uint8_t *roles);

cleat_sieve_function cleat_mark_grams_avx2;

#endif
