#include "text/match/dictionary.h"

#include <stdatomic.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"

/* Both may be read 8 bytes past `limit`. */
static size_t common_prefix(const uint8_t *a, const uint8_t *b, size_t limit) {
    for (size_t at = 0; at < limit; at += 8) {
        uint64_t difference = cleat_load_8(a + at) ^ cleat_load_8(b + at);
        if (difference)
            return cleat_min(at + (size_t)__builtin_ctzll(difference) / 8, limit);
    }
    return limit;
}

/* The new word shares `common` bytes with the one before, whose prefixes therefore include all of its own. */
static void append(cleat_dictionary *dictionary, const uint8_t *bytes, uint32_t length, uint32_t index, size_t common) {
    uint32_t prefix = dictionary->count;
    while (dictionary->words[prefix].length > common)
        prefix = dictionary->shorter[CLEAT_BORDER_ANY][prefix];

    uint32_t rank = ++dictionary->count;
    uint32_t depth = dictionary->words[prefix].depth + 1;
    dictionary->words[rank] = (cleat_word){(uint32_t)dictionary->total_bytes, length, index, depth};
    uint8_t after_prefix = bytes[dictionary->words[prefix].length];
    for (cleat_border border = 0; border < CLEAT_BORDER_KINDS; border++) {
        uint32_t *shorter = dictionary->shorter[border];
        shorter[rank] = cleat_border_passes(border, after_prefix) ? prefix : shorter[prefix];
    }

    memcpy(dictionary->bytes + dictionary->total_bytes, bytes, length);
    dictionary->total_bytes += length;
    dictionary->shortest = rank == 1 ? length : (uint32_t)cleat_min(dictionary->shortest, length);
    dictionary->longest = (uint32_t)cleat_max(dictionary->longest, length);
    dictionary->deepest = (uint32_t)cleat_max(dictionary->deepest, depth);
}

/* The order may be a file's, and is yet to be checked. */
static uint32_t *offset_ahead(const cleat_word_list *list, const uint32_t *order, size_t place) {
    return &list->offsets[cleat_min(order[cleat_min(place, list->count - 1)], list->count)];
}

static bool append_all(cleat_dictionary *dictionary, const cleat_word_list *list, const uint32_t *order) {
    const uint8_t *previous = list->bytes;
    size_t previous_length = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        __builtin_prefetch(offset_ahead(list, order, i + 2 * CLEAT_WORDS_AHEAD));
        __builtin_prefetch(list->bytes + *offset_ahead(list, order, i + CLEAT_WORDS_AHEAD));
        uint32_t index = order[i];
        if (index >= list->count)
            return false;
        const uint8_t *word = list->bytes + list->offsets[index];
        uint32_t length = list->offsets[index + 1] - list->offsets[index];
        size_t common = common_prefix(previous, word, cleat_min(previous_length, length));
        if (common == length) {
            if (length != previous_length || i == 0 || index <= order[i - 1])
                return false;
            continue;
        }
        if (common < previous_length && word[common] < previous[common])
            return false;
        append(dictionary, word, length, index, common);
        previous = word;
        previous_length = length;
    }
    return true;
}

cleat_status cleat_dictionary_init(cleat_dictionary *dictionary, const cleat_word_list *list, const uint32_t *order,
                                   bool folds) {
    static _Atomic uint64_t last_id;
    size_t ranks = (size_t)list->count + 1;
    size_t block_bytes = ranks * (sizeof(cleat_word) + CLEAT_BORDER_KINDS * sizeof(uint32_t)) +
                         list->offsets[list->count] + CLEAT_DICTIONARY_PADDING;
    *dictionary = (cleat_dictionary){.id = atomic_fetch_add(&last_id, 1) + 1,
                                     .folds = folds,
                                     .words = cleat_allocate_bulk(block_bytes),
                                     .block_bytes = block_bytes};
    if (!dictionary->words)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a dictionary of %u words", list->count);
    dictionary->words[0] = (cleat_word){0};
    uint32_t *links = (uint32_t *)(dictionary->words + ranks);
    dictionary->bytes = (uint8_t *)(links + CLEAT_BORDER_KINDS * ranks);
    for (cleat_border border = 0; border < CLEAT_BORDER_KINDS; border++) {
        dictionary->shorter[border] = links + border * ranks;
        dictionary->shorter[border][0] = 0;
    }
    if (!append_all(dictionary, list, order))
        return cleat_fail(CLEAT_ERROR_DATA, "its words are out of order");

    memset(dictionary->bytes + dictionary->total_bytes, 0, CLEAT_DICTIONARY_PADDING);
    for (const uint8_t *byte = dictionary->bytes, *end = byte + dictionary->total_bytes; byte < end; byte++)
        dictionary->occurs[*byte] = true;
    for (uint8_t capital = 'A'; folds && capital <= 'Z'; capital++)
        dictionary->occurs[capital] = dictionary->occurs[cleat_fold(capital)];
    return CLEAT_OK;
}

void cleat_dictionary_destroy(cleat_dictionary *dictionary) {
    cleat_free_bulk(dictionary->words, dictionary->block_bytes);
}
