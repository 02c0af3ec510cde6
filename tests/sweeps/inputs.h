/* Seeded inputs for every operation, with the right answers. */
#ifndef CLEAT_TESTS_INPUTS_H
#define CLEAT_TESTS_INPUTS_H

#include <cleat/cleat.h>

enum { SEGMENTS = 4, WORDS = 300, ROWS = 50 };

typedef struct inputs {
    /* Keys have many ties. `order` is the stable one. */
    size_t count, key_bytes;
    int32_t *keys, *sorted, *sorted_in_segments, *running_sums;
    uint32_t *order, offsets[SEGMENTS + 1];
    int64_t sum;

    /* The text is lines of words of one length, of which the list has some. The rows are its first lines. */
    char *text;
    size_t text_bytes, row_bytes, match_count;
    cleat_match *matches;
    cleat_string_table *words, *rows;

    /* What the host makes of the text, with a dictionary that it has trained. */
    cleat_pack_dictionary *dictionary;
    void *packed;
    size_t packed_bytes, packed_room;
} inputs;

void make_inputs(inputs *in, size_t key_count, size_t text_bytes);
void free_inputs(inputs *in);

/* The caller frees it. */
void *copy_of(const void *data, size_t bytes);

#endif
