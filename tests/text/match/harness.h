/* A naive matcher, and ways to ask the real one the same question. The engine is the default one, from CLEAT_DEVICE. */
#ifndef CLEAT_TESTS_MATCH_HARNESS_H
#define CLEAT_TESTS_MATCH_HARNESS_H

#include <stdbool.h>

#include "support/test.h"

typedef struct match_list {
    cleat_match *matches;
    size_t count, capacity;
} match_list;

typedef struct query {
    const cleat_matcher *matcher;
    const uint8_t *text;
    size_t bytes;
    cleat_match_mode mode;
    unsigned flags;
} query;

/* A cleat_match_callback for a match_list, whose `matches` the caller frees. */
int collect(void *list, const cleat_match *matches, size_t count);

/* Tries every word at every position. */
match_list naive_matches(query asked);

/* Fails unless finding, counting and streaming in pieces of up to `piece_bytes` all give `expected`. On a device, so
 * must the calls on buffers. Texts and pieces lie against guard pages. */
void assert_matches(query asked, const match_list *expected, size_t piece_bytes, uint64_t *seed);

/* The words are separated by '|'. */
cleat_matcher *compile_words(const char *words, unsigned flags);
cleat_matcher *compile_counted(const char *const *words, const size_t *lengths, size_t count, unsigned flags);

/* Makes the matcher use each method and instruction set of the host in turn, on chunks of `chunk_bytes`, as `method`
 * counts up from 0; false past the last. Method 0, the only one on a device, is the matcher's own. */
bool force_method(cleat_matcher *matcher, unsigned method, size_t chunk_bytes);

/* If the device is missing, says so and exits with EXIT_SKIPPED. */
void require_engine(void);

bool is_on_device(void);

#endif
