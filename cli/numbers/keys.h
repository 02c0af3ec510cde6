/* An array of keys of any type.
 *
 * Code that serves every type passes keys as 64-bit words: an integer extended by its sign, or a float's bits. */
#ifndef CLEAT_CLI_KEYS_H
#define CLEAT_CLI_KEYS_H

#include <stdbool.h>

#include <cleat/types.h>

#include "buffer.h"

typedef struct key_array {
    cleat_type type;
    buffer data;
} key_array;

static inline bool is_float_type(cleat_type type) {
    return type == CLEAT_F32 || type == CLEAT_F64;
}

static inline bool is_signed_type(cleat_type type) {
    return type == CLEAT_I8 || type == CLEAT_I16 || type == CLEAT_I32 || type == CLEAT_I64;
}

/* The largest magnitude of an integer type, on either side of zero. */
uint64_t integer_limit(cleat_type type, bool negative);

/* Finds a type by its name, in any letter case. */
bool find_type(const char *name, cleat_type *type);

size_t key_count(const key_array *keys);

void load_keys(const key_array *keys, size_t first, size_t count, uint64_t *words);
void store_keys(key_array *keys, size_t first, size_t count, const uint64_t *words);
void append_keys(key_array *keys, const uint64_t *words, size_t count);

/* Turns integers of `type` into the nearest f64. */
void integers_to_f64(uint64_t *words, size_t count, cleat_type type);

/* Converts integers, in place, to f64 or to an integer type that holds them all. There is room for both forms. */
void convert_keys(void *keys, size_t count, cleat_type from, cleat_type to);
void change_key_type(key_array *keys, cleat_type type);

/* Maps words to unsigned ranks in the order of the sort, the greatest for every NaN. */
typedef struct key_ranking {
    uint64_t sign, magnitude, infinity, flip;
} key_ranking;

key_ranking ranking_of(cleat_type type, bool reverse);

static inline uint64_t rank_of(const key_ranking *ranking, uint64_t word) {
    uint64_t rank = word ^ (word & ranking->sign ? ranking->magnitude : 0) ^ ranking->flip;
    return (word & ranking->magnitude) > ranking->infinity ? UINT64_MAX : rank;
}

void swap_key_bytes(void *keys, size_t count, cleat_type type);

#endif
