/* The sort is a radix sort from the front, with digits of several bytes. A digit and its word's index make one 64-bit
 * key, which the vector sort orders; words that tie go on to their next digit. */
#include "text/match/word_list.h"

#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "sort/host/host_sort.h"

enum { LENGTH_BITS = 3, LENGTH_MASK = (1 << LENGTH_BITS) - 1, INSERTION_KEYS = 8 };

cleat_status cleat_word_list_init(cleat_word_list *list, size_t count, size_t total_bytes) {
    size_t block_bytes = (count + 1) * sizeof(uint32_t) + total_bytes + sizeof(uint64_t);
    *list = (cleat_word_list){
        .offsets = cleat_allocate_bulk(block_bytes), .count = (uint32_t)count, .block_bytes = block_bytes};
    if (!list->offsets)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for %zu words", count);
    list->bytes = (uint8_t *)(list->offsets + count + 1);
    memset(list->bytes + total_bytes, 0, sizeof(uint64_t));
    list->offsets[0] = 0;
    return CLEAT_OK;
}

void cleat_word_list_destroy(cleat_word_list *list) {
    cleat_free_bulk(list->offsets, list->block_bytes);
}

/* Keys whose words agree in their first `depth` bytes. */
typedef struct tie {
    uint32_t from, to, depth;
} tie;

typedef struct sorter {
    const cleat_word_list *list;
    uint64_t *keys;
    unsigned index_bits, digit_bytes;
    cleat_isa isa;
    tie *ties;
    size_t tie_count;
} sorter;

static uint32_t index_of(const sorter *sort, uint64_t key) {
    return (uint32_t)(key & ((UINT64_C(1) << sort->index_bits) - 1));
}

/* From the top: the digit, padded with zeros; how many of its bytes the word has; the index. */
static uint64_t make_key(const sorter *sort, uint32_t index, uint32_t depth) {
    const uint32_t *offset = &sort->list->offsets[index];
    size_t held = cleat_min(offset[1] - offset[0] - depth, sort->digit_bytes);
    uint64_t digit = cleat_load_8(sort->list->bytes + offset[0] + depth) & cleat_first_bytes(held);
    return __builtin_bswap64(digit) | (uint64_t)held << sort->index_bits | index;
}

static void sort_keys(uint64_t *keys, size_t count, cleat_isa isa) {
    if (count > INSERTION_KEYS) {
        cleat_host_sort(keys, count, CLEAT_U64, false, isa, 1);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void break_tie(sorter *sort, tie tied) {
    uint64_t *keys = sort->keys;
    for (uint32_t i = tied.from; i < tied.to; i++)
        keys[i] = make_key(sort, index_of(sort, keys[i]), tied.depth);
    sort_keys(keys + tied.from, tied.to - tied.from, sort->isa);

    for (uint32_t from = tied.from, to; from < tied.to; from = to) {
        uint64_t digit = keys[from] >> sort->index_bits;
        for (to = from + 1; to < tied.to && keys[to] >> sort->index_bits == digit;)
            to++;
        if (to - from > 1 && (digit & LENGTH_MASK) == sort->digit_bytes)
            sort->ties[sort->tie_count++] = (tie){from, to, tied.depth + sort->digit_bytes};
    }
}

cleat_status cleat_word_list_sort(const cleat_word_list *list, uint32_t *order) {
    sorter sort = {.list = list,
                   .keys = cleat_allocate_bulk(list->count * sizeof(uint64_t)),
                   .index_bits = 32 - (unsigned)__builtin_clz(list->count | 1),
                   .isa = cleat_cpu_isa(),
                   .ties = cleat_allocate((list->count / 2 + 1) * sizeof(tie))};
    sort.digit_bytes = (64 - LENGTH_BITS - sort.index_bits) / 8;
    bool has_room = sort.keys && sort.ties;
    if (has_room) {
        for (uint32_t i = 0; i < list->count; i++)
            sort.keys[i] = i;
        break_tie(&sort, (tie){0, list->count, 0});
        while (sort.tie_count)
            break_tie(&sort, sort.ties[--sort.tie_count]);
        for (uint32_t i = 0; i < list->count; i++)
            order[i] = index_of(&sort, sort.keys[i]);
    }
    cleat_free_bulk(sort.keys, list->count * sizeof(uint64_t));
    free(sort.ties);
    return has_room ? CLEAT_OK : cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory to sort %u words", list->count);
}
