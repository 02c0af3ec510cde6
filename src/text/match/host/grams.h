/* The sieve of grams. Words fall into four classes by length, and a longer word has more grams to check:
 *
 *     length   grams at   bits
 *     4        0          0
 *     5        0, 1       1, 4
 *     6, 7     0, 2       2, 5
 *     8 up     0, 2, 4    3, 6, 7
 *
 * A byte of the table says in which of these eight roles a gram with that hash occurs. A position passes if all the
 * grams of one class are in place. Words shorter than a gram take the first two rows with their pairs of bytes. */
#ifndef CLEAT_TEXT_MATCH_HOST_GRAMS_H
#define CLEAT_TEXT_MATCH_HOST_GRAMS_H

#include "text/match/host/sieve.h"

enum { CLEAT_GRAM_ROLES_BYTES = CLEAT_SIEVE_MAX_BLOCKS * CLEAT_SIEVE_BLOCK + 8 };

/* The classes that pass, in the low four bits of each byte, from the roles at offsets 0, 1, 2 and 4. It serves integers
 * and vectors alike; `each` has a 1 in every byte. */
#define CLEAT_GRAM_CLASSES(at_0, at_1, at_2, at_4, each)                                                               \
    ((at_0) & ((each) | ((at_1) >> 3 & 2 * (each)) | ((at_2) >> 3 & (4 * (each) | ((at_4) >> 4 & 8 * (each))))))

/* Writes the roles at each position of the blocks, and of 8 more. */
void cleat_gram_roles(const cleat_sieve *sieve, const uint8_t *text, size_t blocks, uint8_t *roles);

cleat_sieve_function cleat_mark_grams_avx2;

#endif
