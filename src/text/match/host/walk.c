/* Every candidate takes its first step, then those still alive their second, and so on. The steps of a round do not
 * depend on each other and take no branch, so their cache misses overlap and none is mispredicted. */
#include "text/match/host/walk.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "text/match/host/grams.h"

#define SPECIALISED static inline __attribute__((always_inline))

enum { SHORTCUT_BYTES = 4, MOST_SHORTCUT_BITS = 17 };

/* The node that four bytes lead to. The table may forget some, whose walks then start from the root. */
typedef struct cleat_shortcut {
    uint32_t gram, node;
} shortcut;

/* The gram that this word is the first to start with, if there is one. */
static bool has_new_gram(const cleat_dictionary *dictionary, uint32_t rank, uint32_t *gram) {
    const cleat_word *word = &dictionary->words[rank];
    *gram = cleat_load_4(dictionary->bytes + word->offset);
    return word->length >= SHORTCUT_BYTES &&
           (word[-1].length < SHORTCUT_BYTES || cleat_load_4(dictionary->bytes + word[-1].offset) != *gram);
}

cleat_status cleat_walker_init(cleat_walker *walker, const cleat_dictionary *dictionary) {
    uint32_t gram;
    size_t gram_count = 0;
    for (uint32_t rank = 1; rank <= dictionary->count; rank++)
        gram_count += has_new_gram(dictionary, rank, &gram);
    unsigned bits = 1;
    while (bits < MOST_SHORTCUT_BITS && (size_t)1 << bits < 2 * gram_count)
        bits++;
    *walker = (cleat_walker){.dictionary = dictionary,
                             .shortcuts = cleat_allocate_zeroed((size_t)1 << bits, sizeof(shortcut)),
                             .shortcut_shift = 32 - bits};
    if (!walker->shortcuts)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a trie of %u words", dictionary->count);
    cleat_status status = cleat_trie_init_with_tails(&walker->trie, dictionary);
    const cleat_trie_cell *cells = walker->trie.cells;
    for (uint32_t rank = 1; status == CLEAT_OK && rank <= dictionary->count; rank++) {
        if (!has_new_gram(dictionary, rank, &gram))
            continue;
        uint32_t node = CLEAT_TRIE_ROOT;
        for (unsigned i = 0; i < SHORTCUT_BYTES && cells[node].base; i++)
            node = cells[node].base + (uint8_t)(gram >> 8 * i);
        walker->shortcuts[cleat_hash_gram(gram, walker->shortcut_shift)] = (shortcut){gram, node};
    }
    return status;
}

void cleat_walker_destroy(cleat_walker *walker) {
    cleat_trie_destroy(&walker->trie);
    free(walker->shortcuts);
}

static uint64_t fold_8(uint64_t bytes) {
    const uint64_t each = CLEAT_EACH_BYTE;
    uint64_t low = bytes & 0x7f * each;
    uint64_t capitals = (low + (0x80 - 'A') * each) & ~(low + (0x7f - 'Z') * each) & ~bytes & 0x80 * each;
    return bytes | capitals >> 2;
}

/* The cell that hits[`index`] is about to try. A walking hit's `rank` is its node. */
typedef struct step {
    uint32_t index, cell;
} step;

SPECIALISED uint32_t cell_after(const cleat_trie_cell *cells, uint32_t node, uint8_t byte, bool folds) {
    uint32_t cell = cells[node].base + (folds ? cleat_fold(byte) : byte);
    __builtin_prefetch(&cells[cell]);
    return cell;
}

static inline uint32_t take_step(const cleat_trie_cell *cells, cleat_hit *hit, uint32_t cell) {
    uint32_t exists = cells[cell].parent == hit->rank;
    hit->rank ^= (hit->rank ^ cell) & -exists;
    return exists;
}

/* The hits that `indices` lists have read `depth` bytes, and go as far as they can. */
SPECIALISED void descend(const cleat_trie_cell *cells, const cleat_chunk *chunk, cleat_hit *hits,
                         const uint16_t *indices, size_t count, size_t depth, int64_t *budget, bool folds) {
    step steps[CLEAT_WALK_MAX_CANDIDATES];
    while (count && hits[indices[count - 1]].start + depth >= chunk->bytes)
        count--;
    const uint8_t *text = chunk->text + depth;
    for (size_t i = 0; i < count; i++)
        steps[i] = (step){indices[i], cell_after(cells, hits[indices[i]].rank, text[hits[indices[i]].start], folds)};

    while (count && (*budget -= (int64_t)count) >= 0) {
        text = chunk->text + ++depth;
        for (; count && hits[steps[count - 1].index].start + depth >= chunk->bytes; count--)
            take_step(cells, &hits[steps[count - 1].index], steps[count - 1].cell);
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            step next = steps[i];
            cleat_hit *hit = &hits[next.index];
            uint32_t exists = take_step(cells, hit, next.cell);
            steps[kept] = (step){next.index, cell_after(cells, next.cell & -exists, text[hit->start], folds)};
            kept += exists;
        }
        count = kept;
    }
}

SPECIALISED void reach_nodes(const cleat_walker *walker, const cleat_chunk *chunk, cleat_hit *hits, size_t count,
                             int64_t *budget, bool folds) {
    uint16_t at_root[CLEAT_WALK_MAX_CANDIDATES];
    uint16_t ahead[CLEAT_WALK_MAX_CANDIDATES];
    size_t with_gram = count;
    while (with_gram && hits[with_gram - 1].start + SHORTCUT_BYTES > chunk->bytes)
        with_gram--;
    const uint8_t *text = chunk->text;
    const shortcut *shortcuts = walker->shortcuts;
    unsigned shift = walker->shortcut_shift;
    size_t ahead_count = 0;
    for (size_t i = 0; i < with_gram; i++) {
        uint32_t gram = cleat_load_4(text + hits[i].start);
        gram = folds ? (uint32_t)fold_8(gram) : gram;
        shortcut found = shortcuts[cleat_hash_gram(gram, shift)];
        hits[i].rank = found.node & -(uint32_t)(found.gram == gram);
        __builtin_prefetch(&walker->trie.cells[hits[i].rank]);
        at_root[i - ahead_count] = ahead[ahead_count] = (uint16_t)i;
        ahead_count += hits[i].rank != CLEAT_TRIE_ROOT;
    }
    for (size_t i = with_gram; i < count; i++) {
        hits[i].rank = CLEAT_TRIE_ROOT;
        at_root[i - ahead_count] = (uint16_t)i;
    }
    descend(walker->trie.cells, chunk, hits, at_root, count - ahead_count, 0, budget, folds);
    descend(walker->trie.cells, chunk, hits, ahead, ahead_count, SHORTCUT_BYTES, budget, folds);
}

SPECIALISED bool starts_with(const uint8_t *text, size_t bytes, const uint8_t *word, size_t length, bool folds) {
    if (bytes < length + 16) {
        size_t same = 0;
        while (same < length && same < bytes && (folds ? cleat_fold(text[same]) : text[same]) == word[same])
            same++;
        return same == length;
    }
    for (;; text += 16, word += 16, length -= 16) {
        uint64_t first = cleat_load_8(text);
        uint64_t second = cleat_load_8(text + 8);
        first = ((folds ? fold_8(first) : first) ^ cleat_load_8(word)) & cleat_first_bytes(length);
        second = ((folds ? fold_8(second) : second) ^ cleat_load_8(word + 8)) & cleat_first_bytes(length - 8);
        uint64_t difference = first | (second & -(uint64_t)(length > 8));
        if (length <= 16 || difference)
            return !difference;
    }
}

SPECIALISED size_t walk(const cleat_walker *walker, const cleat_chunk *chunk, cleat_hit *hits, size_t count,
                        int64_t *budget, bool folds) {
    reach_nodes(walker, chunk, hits, count, budget, folds);

    const cleat_dictionary *dictionary = walker->dictionary;
    uint16_t tails[CLEAT_WALK_MAX_CANDIDATES];
    size_t tail_count = 0;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&walker->trie.ranks[hits[i].rank]);
    for (size_t i = 0; i < count; i++) {
        hits[i].rank = walker->trie.ranks[hits[i].rank];
        tails[tail_count] = (uint16_t)i;
        tail_count += hits[i].rank >= CLEAT_TRIE_TAIL;
    }
    int64_t left = *budget;
    for (size_t i = 0; i < tail_count && left >= 0; i++) {
        cleat_hit *hit = &hits[tails[i]];
        uint32_t rank = hit->rank & ~CLEAT_TRIE_TAIL;
        uint32_t shorter = dictionary->shorter[CLEAT_BORDER_ANY][rank];
        const cleat_word *word = &dictionary->words[rank];
        uint32_t found = starts_with(chunk->text + hit->start, chunk->bytes - hit->start,
                                     dictionary->bytes + word->offset, word->length, folds);
        hit->rank = shorter ^ ((shorter ^ rank) & -found);
        left -= word->length / 16;
    }
    *budget = left;

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        cleat_hit hit = hits[i];
        hits[kept] = hit;
        kept += hit.rank != 0;
    }
    return kept;
}

size_t cleat_walk(const cleat_walker *walker, const cleat_chunk *chunk, cleat_hit *hits, size_t count,
                  int64_t *budget) {
    return walker->dictionary->folds ? walk(walker, chunk, hits, count, budget, true)
                                     : walk(walker, chunk, hits, count, budget, false);
}
