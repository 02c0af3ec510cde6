/* The inside of a dictionary: a trie in which every node is a token, numbered by length and then by bytes. */
#ifndef CLEAT_TEXT_CODEC_DICTIONARY_H
#define CLEAT_TEXT_CODEC_DICTIONARY_H

#include <stdatomic.h>

#include "text/codec/format.h"

/* The tables that packing and unpacking want are each built on first use. */
typedef struct cleat_parser cleat_parser;
typedef struct cleat_speller cleat_speller;

struct cleat_pack_dictionary {
    uint32_t count, code_bits, id;
    uint16_t *parents; /* 0 for a single byte */
    uint8_t *labels, *lengths;
    uint8_t *stored; /* the payload of its record */
    size_t stored_bytes;
    _Atomic(cleat_parser *) parser;
    _Atomic(cleat_speller *) speller;
};

/* With no dictionary, or only the single bytes, every block is raw. */
static inline bool cleat_can_shorten(const cleat_pack_dictionary *dictionary) {
    return dictionary && dictionary->count > 256;
}

static inline size_t cleat_stored_bytes(size_t token_count) {
    return 4 + (token_count - 256) + (2 * token_count - 256 + 7) / 8;
}

static inline size_t cleat_code_bytes(size_t code_count, unsigned code_bits) {
    return (code_count * code_bits + 7) / 8;
}

/* A dictionary is made in three steps. It starts with the single bytes, and room for `capacity` tokens in all. */
cleat_status cleat_pack_dictionary_start(size_t capacity, cleat_pack_dictionary **dictionary);

/* Tokens are added in the order of their codes. Returns the new one's. */
uint32_t cleat_pack_dictionary_add(cleat_pack_dictionary *dictionary, uint32_t parent, uint8_t label);

void cleat_pack_dictionary_finish(cleat_pack_dictionary *dictionary);

/* From the payload of a record. The message of CLEAT_ERROR_DATA gives only the cause. */
cleat_status cleat_pack_dictionary_parse(const uint8_t *stored, size_t bytes, cleat_pack_dictionary **dictionary);

/* Writes the record that holds the dictionary, or that names it if `is_shared`, and returns its bytes.
 * With a NULL `to` it only does the latter. */
size_t cleat_pack_dictionary_record(const cleat_pack_dictionary *dictionary, bool is_shared, uint64_t number,
                                    uint8_t *to);

/* From the header and the record with which a saved dictionary or table starts. Sets `used` to their bytes. */
cleat_status cleat_pack_dictionary_load_first(const uint8_t *saved, size_t bytes, const char *magic, const char *name,
                                              cleat_pack_dictionary **dictionary, size_t *used);

#endif
