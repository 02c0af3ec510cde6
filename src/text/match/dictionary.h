/* A matcher's words as every engine reads them: distinct, folded if the matcher folds, and sorted bytewise.
 * A word's place in that order is its rank. Rank 0 is an empty word that stands for "none", so real ranks run from 1
 * to `count`.
 *
 * All the words at one position of a text are prefixes of the longest. So an engine need only find that one: the
 * others follow from `shorter`, and so do whole words and lines. */
#ifndef CLEAT_TEXT_MATCH_DICTIONARY_H
#define CLEAT_TEXT_MATCH_DICTIONARY_H

#include <stdbool.h>

#include <cleat/match.h>

#include "text/match/word_list.h"

/* What the bytes on either side of a match must be. */
typedef enum cleat_border { CLEAT_BORDER_ANY, CLEAT_BORDER_WORD, CLEAT_BORDER_LINE, CLEAT_BORDER_KINDS } cleat_border;

/* So many zero bytes follow the last word, for wide loads. */
enum { CLEAT_DICTIONARY_PADDING = 32 };

typedef struct cleat_word {
    uint32_t offset, length; /* in the dictionary's `bytes` */
    uint32_t index;          /* its first place in the caller's list */
    uint32_t depth;          /* how many words are prefixes of it, itself included */
} cleat_word;

typedef struct cleat_dictionary {
    uint64_t id; /* never 0, and never the same for two matchers of a process */
    bool folds;  /* the words hold no capitals, and a text's must be lowered */
    uint32_t count;
    uint32_t shortest, longest; /* lengths; 0 without words */
    uint32_t deepest;           /* the greatest depth */
    size_t total_bytes;
    uint8_t *bytes;    /* the words end to end, by rank */
    cleat_word *words; /* by rank */

    /* shorter[border][rank] is the rank of the longest word that is a proper prefix of this one and is followed, within
     * this one, by a byte that passes `border`; or 0. Only the longest word at a position needs the text to be tested
     * at its end. */
    uint32_t *shorter[CLEAT_BORDER_KINDS];

    size_t block_bytes; /* of the one allocation, at `words` */
    bool occurs[256];   /* whether a byte of text can be part of a match */
} cleat_dictionary;

const cleat_dictionary *cleat_matcher_dictionary(const cleat_matcher *matcher);

/* `order` lists every index of `list` so that the words ascend, and equal ones by index. Anything else is
 * CLEAT_ERROR_DATA. If `folds`, the list must be folded already. Destroy the dictionary whatever the status. */
cleat_status cleat_dictionary_init(cleat_dictionary *dictionary, const cleat_word_list *list, const uint32_t *order,
                                   bool folds);
void cleat_dictionary_destroy(cleat_dictionary *dictionary);

static inline bool cleat_border_passes(cleat_border border, uint8_t byte) {
    if (border == CLEAT_BORDER_WORD)
        return ((uint8_t)((byte | 0x20) - 'a') >= 26) & ((uint8_t)(byte - '0') >= 10) & (byte != '_');
    return border == CLEAT_BORDER_ANY || byte == '\n';
}

#endif
