/* The stable sort of a leaf: keys few enough for the cache.
 *
 * Each key becomes a 32-bit word: its place in the low bits, and above that as much of its rank as fits. The words all
 * differ, so the unstable vector sort orders them stably. Where keys that shared their upper bits turn out to be in the
 * wrong order, they get new words from the bits that they differ in. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_LEAF_H
#define CLEAT_SORT_HOST_TEMPLATE_LEAF_H

#include "sort/host/template/records.h"

enum { INSERTION_MAX_KEYS = 8 };

typedef struct leaf {
    const key *keys;
    key_order order;
    unsigned place_bits;
    const wide_kernels *word_sort;
} leaf;

/* Some of a leaf's keys in their present order, with their words, and a mark for each. */
typedef struct stretch {
    key *keys;
    uint32_t *words;
    uint8_t *marks;
    size_t count;
} stretch;

INLINE uint32_t place_mask(const leaf *all) {
    return (1u << all->place_bits) - 1;
}

/* Gives the words new upper bits from `keys`, and sorts them. Returns the grid that those bits come from. */
static grid sort_words(const leaf *all, const key *keys, uint32_t *restrict words, size_t count) {
    unsigned bits = all->place_bits;
    uint32_t mask = place_mask(all);
    grid cells = grid_over(find_bounds(keys, count, &all->order), 32 - bits, all->order);
    if (cells.count == 1)
        return cells;
    /* The word sort takes signed integers. */
    for (size_t i = 0; i < count; i++)
        words[i] = (cell_of(stable_rank(keys[i], cells.order), cells) << bits | (words[i] & mask)) ^ 1u << 31;
    key_order as_they_are = {0};
    key_range range = whole_range(count, sizeof *words, &as_they_are);
    range.high = INT32_MIN + (int64_t)((cells.count - 1) << bits | mask);
    range.even = true;
    all->word_sort->sort(words, &range, &as_they_are);
    return cells;
}

static void sort_by_insertion(stretch part, key_order order) {
    for (size_t i = 1; i < part.count; i++) {
        key held = part.keys[i];
        uint32_t word = part.words[i];
        size_t hole = i;
        for (; hole && stable_rank(held, order) < stable_rank(part.keys[hole - 1], order); hole--) {
            part.keys[hole] = part.keys[hole - 1];
            part.words[hole] = part.words[hole - 1];
        }
        part.keys[hole] = held;
        part.words[hole] = word;
    }
}

INLINE void gather(column_reader from, char *to, stretch sorted, uint32_t mask) {
#pragma GCC unroll 4
    for (size_t i = 0; i < sorted.count; i++)
        read_item(to + i * from.bytes, from, sorted.words[i] & mask);
}

/* Marks each key that ranks above the next. */
static void mark_falls(const key *keys, size_t count, key_order order, uint8_t *restrict marks) {
    for (size_t i = 0; i + 1 < count; i++)
        marks[i] = stable_rank(keys[i + 1], order) < stable_rank(keys[i], order);
    marks[count - 1] = false;
}

/* `keys` are those that the words stand for now. Each level of recursion settles at least 18 more bits of the ranks. */
static void sort_stretch(const leaf *all, const key *keys, stretch part) {
    grid cells = sort_words(all, keys, part.words, part.count);
    uint32_t mask = place_mask(all);
    gather((column_reader){(const char *)all->keys, 0, sizeof(key), false}, (char *)part.keys, part, mask);
    if (cells.shift == 0)
        return;
    mark_falls(part.keys, part.count, cells.order, part.marks);
    size_t end = 0;
    for (const uint8_t *fall; (fall = memchr(part.marks + end, true, part.count - end));) {
        size_t first = (size_t)(fall - part.marks);
        uint32_t word = part.words[first];
        size_t settled = end;
        end = first + 2;
        while (end < part.count && (part.words[end] ^ word) <= mask)
            end++;
        while (first > settled && (part.words[first - 1] ^ word) <= mask)
            first--;
        stretch tied = {part.keys + first, part.words + first, part.marks + first, end - first};
        if (tied.count <= INSERTION_MAX_KEYS)
            sort_by_insertion(tied, cells.order);
        else
            sort_stretch(all, tied.keys, tied);
    }
}

static void sort_leaf(columns from, columns to, size_t count, size_t value_bytes, const key_order *order,
                      const leaf_room *room) {
    leaf all = {(const key *)from.keys, *order, bit_width(count - 1), room->word_sort};
    stretch whole = {(key *)to.keys, room->words, room->marks, count};
    for (uint32_t i = 0; i < (uint32_t)count; i++)
        whole.words[i] = i;
    sort_stretch(&all, all.keys, whole);
    /* They are about to be read in random order. */
    for (size_t i = 0; from.values && i < count * value_bytes; i += 64)
        __builtin_prefetch(from.values + i);
    WITH_VALUES(gather, from.values, 0, value_bytes, to.values, whole, place_mask(&all));
}

#endif
