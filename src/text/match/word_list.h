/* Words end to end, in the order given, and their sorting. */
#ifndef CLEAT_TEXT_MATCH_WORD_LIST_H
#define CLEAT_TEXT_MATCH_WORD_LIST_H

#include <stdbool.h>
#include <string.h>

#include <cleat/status.h>

#include "base/bytes.h"

/* So that offsets and ranks have bits to spare in 32. */
enum { CLEAT_WORD_LIST_MAX_BYTES = 1 << 30 };

typedef struct cleat_word_list {
    uint8_t *bytes;    /* 8 more can be read past the last word */
    uint32_t *offsets; /* count + 1, from 0 */
    uint32_t count;
    size_t block_bytes; /* of the one allocation, at `offsets`: words are read at random, which wants huge pages */
} cleat_word_list;

/* Makes room for the caller to fill. Destroy the list whatever the status. */
cleat_status cleat_word_list_init(cleat_word_list *list, size_t count, size_t total_bytes);
void cleat_word_list_destroy(cleat_word_list *list);

/* Fills `order` with the indices of the words in bytewise order, equal words by index. */
cleat_status cleat_word_list_sort(const cleat_word_list *list, uint32_t *order);

/* Words in sorted order lie anywhere, and each takes two loads, one after the other. Once a list outgrows the caches,
 * a loop over them fetches a word's offset twice this far ahead, and its bytes this far. */
enum { CLEAT_WORDS_AHEAD = 16 };

#define CLEAT_EACH_BYTE UINT64_C(0x0101010101010101)

static inline uint8_t cleat_fold(uint8_t byte) {
    return (uint8_t)(byte - 'A') < 26 ? byte | 0x20 : byte;
}

/* The mask of the first `count` bytes of a cleat_load_8; all of them from 8 up. */
static inline uint64_t cleat_first_bytes(size_t count) {
    return ((UINT64_C(1) << 8 * (count & 7)) - 1) | -(uint64_t)(count >= 8);
}

#endif
