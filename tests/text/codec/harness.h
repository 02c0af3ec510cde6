/* Seeded inputs, and every way to pack and unpack them on the default engine. */
#ifndef CLEAT_TESTS_CODEC_HARNESS_H
#define CLEAT_TESTS_CODEC_HARNESS_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "support/keys.h"
#include "support/test.h"

enum { BLOCK = 65536, MIB = 1 << 20 };

/* Starts zeroed, and `at` is released with free. It has no spare room, so that a sanitizer sees any overrun. */
typedef struct blob {
    uint8_t *at;
    size_t bytes;
} blob;

/* The samples hold these, so they must never change. */
typedef enum content { PROSE, BASES, NOISE, ZEROS, CONTENTS } content;

void append(blob *to, const void *bytes, size_t count);
void append_content(blob *to, content kind, size_t bytes, uint64_t seed);
blob make(content kind, size_t bytes, uint64_t seed);
void assert_same(blob actual, blob expected);

/* Points into the table. */
blob row_of(const cleat_string_table *table, size_t index);

/* Fails the test if it is used past the blob's end. */
cleat_accessor accessor_of(blob *memory);

/* Of words that end at a NUL, up to a NULL. */
cleat_pack_dictionary *dictionary_of(const char *const *words);

/* Of the words into which a text falls when it is cut every `length` bytes. */
cleat_pack_dictionary *dictionary_of_pieces(blob text, size_t length);

/* Its codes have just so many bits, and shorten PROSE. */
cleat_pack_dictionary *prose_dictionary(unsigned code_bits);

cleat_pack_dictionary *trained_on(blob sample, unsigned code_bits);
blob saved_dictionary(const cleat_pack_dictionary *dictionary);

/* Makes later frames end after so many blocks; 0 restores the default. */
void set_frame_blocks(unsigned blocks);

typedef enum way { WHOLE, ACCESSORS, STREAM, RANGES, WAYS } way; /* the last only unpacks */

/* Streams and ranges take pieces of random sizes, drawn from this. */
extern uint64_t piece_seed;

blob pack_by(way how, const cleat_pack_dictionary *dictionary, unsigned flags, blob data);

/* After a failure, `data` has what was delivered before it. */
cleat_status unpack_by(way how, const cleat_pack_dictionary *shared, blob packed, blob *data);

void assert_unpacks(const cleat_pack_dictionary *shared, blob packed, blob data);

cleat_packed_info info_of(blob packed);

#endif
