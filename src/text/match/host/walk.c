/* Every candidate takes its first step, then those still alive their second, and so on. The steps of a round do not
 * depend on each other and take no branch, so their cache misses overlap and none is mispredicted. */
#include "text/match/host/walk.h"

#define SPECIALISED static inline __attribute__((always_inline))

static uint64_t fold_8(uint64_t bytes) {
    const uint64_t each = UINT64_MAX / 255;
    uint64_t low = bytes & 0x7f * each;
    uint64_t capitals = (low + (0x80 - 'A') * each) & ~(low + (0x7f - 'Z') * each) & ~bytes & 0x80 * each;
    return bytes | capitals >> 2;
}

/* Leaves in each hit's `rank` the last node that it reaches. */
SPECIALISED void descend(const cleat_trie_cell *cells, const cleat_chunk *chunk, cleat_hit *hits, size_t count,
                         int64_t *budget, bool folds) {
    uint16_t lists[2][CLEAT_WALK_MAX_CANDIDATES];
    for (size_t i = 0; i < count; i++) {
        lists[0][i] = (uint16_t)i;
        hits[i].rank = CLEAT_TRIE_ROOT;
    }
    for (size_t depth = 0; count && (*budget -= (int64_t)count) >= 0; depth++) {
        const uint16_t *alive = lists[depth % 2];
        uint16_t *survivors = lists[(depth + 1) % 2];
        while (count && hits[alive[count - 1]].start + depth >= chunk->bytes)
            count--;
        const uint8_t *text = chunk->text + depth;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            cleat_hit *hit = &hits[alive[i]];
            uint32_t node = hit->rank;
            uint32_t child = cells[node].base + (folds ? cleat_fold(text[hit->start]) : text[hit->start]);
            uint32_t exists = cells[child].parent == node;
            hit->rank = node ^ ((node ^ child) & -exists);
            survivors[kept] = alive[i];
            kept += exists;
        }
        count = kept;
    }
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

SPECIALISED size_t walk(const cleat_trie *trie, const cleat_dictionary *dictionary, const cleat_chunk *chunk,
                        cleat_hit *hits, size_t count, int64_t *budget, bool folds) {
    descend(trie->cells, chunk, hits, count, budget, folds);

    uint16_t tails[CLEAT_WALK_MAX_CANDIDATES];
    size_t tail_count = 0;
    for (size_t i = 0; i < count; i++) {
        hits[i].rank = trie->ranks[hits[i].rank];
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

size_t cleat_walk(const cleat_trie *trie, const cleat_dictionary *dictionary, const cleat_chunk *chunk, cleat_hit *hits,
                  size_t count, int64_t *budget) {
    return dictionary->folds ? walk(trie, dictionary, chunk, hits, count, budget, true)
                             : walk(trie, dictionary, chunk, hits, count, budget, false);
}
