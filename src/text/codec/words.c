/* A dictionary from a list of words. Once they are sorted, those that share a prefix lie together. */
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "text/codec/cutoff.h"
#include "text/codec/dictionary.h"

enum { LEFT_OUT = CLEAT_WIDE_TOKENS };

/* Up to 16 bytes of a word. */
typedef struct piece {
    uint8_t bytes[CLEAT_TOKEN_BYTES], length; /* padded with zeros, and so in the order of their bytes as a whole */
    uint32_t code;                            /* of its prefix of the latest length */
} piece;

static int compare_pieces(const void *a, const void *b) {
    return memcmp(a, b, CLEAT_TOKEN_BYTES + 1);
}

/* With NULL `pieces` it only counts them. */
static size_t cut_words(const cleat_string_table *words, piece *pieces) {
    size_t count = 0;
    for (size_t i = 0; i < cleat_string_table_count(words); i++) {
        size_t length;
        const char *word = cleat_string_table_at(words, i, &length);
        for (size_t at = 0; at < length; at += CLEAT_TOKEN_BYTES, count++)
            if (pieces) {
                pieces[count].length = (uint8_t)cleat_min(length - at, CLEAT_TOKEN_BYTES);
                pieces[count].code = (uint8_t)word[at];
                memcpy(pieces[count].bytes, word + at, pieces[count].length);
            }
    }
    return count;
}

/* Scores each prefix of one length by how many pieces have it. With a dictionary, adds those that get in. */
static void visit_prefixes(piece *pieces, size_t count, size_t length, cleat_cutoff *cutoff,
                           cleat_pack_dictionary *dictionary) {
    for (size_t first = 0, end; first < count; first = end) {
        end = first + 1;
        if (pieces[first].length < length || pieces[first].code == LEFT_OUT)
            continue;
        while (end < count && memcmp(pieces[first].bytes, pieces[end].bytes, length) == 0)
            end++;
        if (!dictionary) {
            cleat_cutoff_count(cutoff, end - first);
            continue;
        }
        uint32_t code = LEFT_OUT;
        if (cleat_cutoff_admits(cutoff, end - first))
            code = cleat_pack_dictionary_add(dictionary, pieces[first].code, pieces[first].bytes[length - 1]);
        for (size_t i = first; i < end; i++)
            pieces[i].code = code;
    }
}

cleat_status cleat_pack_dictionary_create(const cleat_string_table *words, cleat_pack_dictionary **dictionary) {
    if (dictionary)
        *dictionary = NULL;
    if (!words || !dictionary)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the words, or the place for the dictionary, are NULL");
    size_t count = cut_words(words, NULL);
    piece *pieces = cleat_allocate_zeroed(count, sizeof *pieces);
    if (!pieces)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a dictionary of %zu words", count);
    cut_words(words, pieces);
    qsort(pieces, count, sizeof *pieces, compare_pieces);

    cleat_cutoff cutoff = {0};
    for (size_t length = 2; length <= CLEAT_TOKEN_BYTES; length++)
        visit_prefixes(pieces, count, length, &cutoff, NULL);
    size_t admitted = cleat_cutoff_settle(&cutoff, CLEAT_WIDE_TOKENS - 256, 1);
    cleat_status status = cleat_pack_dictionary_start(256 + admitted, dictionary);
    if (status == CLEAT_OK) {
        for (size_t length = 2; length <= CLEAT_TOKEN_BYTES; length++)
            visit_prefixes(pieces, count, length, &cutoff, *dictionary);
        cleat_pack_dictionary_finish(*dictionary);
    }
    free(pieces);
    return status;
}
