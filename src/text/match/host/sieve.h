/* A sieve marks the positions of a text where a word may start: all of those where one does, and few others. */
#ifndef CLEAT_TEXT_MATCH_HOST_SIEVE_H
#define CLEAT_TEXT_MATCH_HOST_SIEVE_H

#include "base/cpu.h"
#include "text/match/dictionary.h"

enum {
    CLEAT_SIEVE_BLOCK = 64,      /* positions to a word of marks */
    CLEAT_SIEVE_MAX_BLOCKS = 32, /* in one call */
    CLEAT_SIEVE_OVERREAD = 32,   /* bytes that are read past the last block */
    CLEAT_SIEVE_PREFETCH = 2048, /* bytes ahead */
    CLEAT_SIEVE_OFFSETS = 4,
    CLEAT_SIEVE_REACH = 24, /* bytes of a word that are looked at, at most */
    CLEAT_STRIDES_SHORTEST = 4,
};

typedef struct cleat_sieve cleat_sieve;

/* Sets bit i of marks[b] if a word may start at text[64 * b + i]. Returns a bit for each block that may have marks. */
typedef uint32_t cleat_sieve_function(const cleat_sieve *sieve, const uint8_t *text, size_t blocks, uint64_t *marks);

struct cleat_sieve {
    cleat_sieve_function *mark;
    uint8_t *table; /* by hash, or for the nibbles by position and nibble; one allocation */
    size_t table_mask;
    uint8_t *pairs;     /* within `table`, by two bytes; NULL unless a word is shorter than a gram */
    uint64_t case_bits; /* set in every byte before it is hashed */
    size_t gram_bytes;
    uint8_t offsets[CLEAT_SIEVE_OFFSETS]; /* within a word, of the bytes or grams that are checked */
};

/* Each returns false if memory runs out. Afterwards, free `table`. */

/* For a few words: looks up the nibbles of four of their bytes in vector registers. Needs AVX2. */
bool cleat_sieve_init_nibbles(cleat_sieve *sieve, const cleat_dictionary *dictionary);

/* For any words: hashes the four bytes at every position, and checks up to three such grams of a word. */
bool cleat_sieve_init_grams(cleat_sieve *sieve, const cleat_dictionary *dictionary, cleat_isa isa);

/* For words of at least CLEAT_STRIDES_SHORTEST bytes: hashes one long gram in every four or eight positions. */
bool cleat_sieve_init_strides(cleat_sieve *sieve, const cleat_dictionary *dictionary);

/* Allocates `table`, of a power of two between the bounds, and `extra_bytes` after it. */
bool cleat_sieve_init_table(cleat_sieve *sieve, const cleat_dictionary *dictionary, size_t least_bytes,
                            size_t most_bytes, size_t extra_bytes);

#endif
