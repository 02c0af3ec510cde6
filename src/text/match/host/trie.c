/* The trie is built level by level, straight from the sorted words, in which every node is a range. */
#include "text/match/host/trie.h"

#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"

enum {
    BYTE_VALUES = 256,
    /* Holes further than this from the end are given up, which keeps the time to place a node constant. */
    SEARCH_CELLS = 512,
    /* What one placement may touch past the cells in use. */
    SLACK_CELLS = 3 * BYTE_VALUES,
    /* A word with no more bytes left than this is quicker to walk than to compare. */
    SHORTEST_TAIL = 2,
    CELLS_PER_WORD = 3,
};

#define NO_PARENT UINT32_MAX

/* The words from rank `from` up to `to` pass through `cell`. */
typedef struct branch {
    uint32_t cell, from, to;
} branch;

typedef struct builder {
    cleat_trie *trie;
    const cleat_dictionary *dictionary;
    uint32_t *nodes; /* NULL for a trie with tails */
    size_t node_count;
    uint64_t *taken; /* a bit for each cell */
    size_t first_free, end;
    branch *next_level;
    size_t next_count;
} builder;

/* Both arrays share a block, to get huge pages sooner. Walks read them at random. */
static size_t block_bytes(size_t capacity) {
    return capacity * (sizeof(cleat_trie_cell) + sizeof(uint32_t));
}

static bool grow(builder *build, size_t capacity) {
    cleat_trie *trie = build->trie;
    uint64_t *taken = cleat_reallocate(build->taken, capacity / 8 + 8);
    if (!taken)
        return false;
    build->taken = taken;
    cleat_trie_cell *cells = cleat_allocate_bulk(block_bytes(capacity));
    if (!cells)
        return false;
    cleat_trie grown = {cells, (uint32_t *)(cells + capacity), trie->cell_count, capacity};
    if (trie->cells) {
        memcpy(grown.cells, trie->cells, trie->cell_count * sizeof *trie->cells);
        memcpy(grown.ranks, trie->ranks, trie->cell_count * sizeof *trie->ranks);
    }
    cleat_trie_destroy(trie);
    *trie = grown;
    return true;
}

/* Cells are cleared only as the end nears them, so spare capacity is never touched. */
static bool make_room(builder *build) {
    cleat_trie *trie = build->trie;
    if (build->end + SLACK_CELLS <= trie->cell_count)
        return true;
    size_t count = (build->end + 2 * SLACK_CELLS) / 64 * 64;
    if (count > trie->capacity && (count >= NO_PARENT || !grow(build, 2 * count)))
        return false;
    for (size_t cell = trie->cell_count; cell < count; cell++) {
        trie->cells[cell] = (cleat_trie_cell){0, NO_PARENT};
        trie->ranks[cell] = 0;
    }
    memset(build->taken + trie->cell_count / 64, 0, (count - trie->cell_count) / 8);
    trie->cell_count = count;
    return true;
}

/* The bits of 64 cells, from any. */
static uint64_t taken_from(const builder *build, size_t cell) {
    const uint64_t *word = &build->taken[cell / 64];
    return word[0] >> cell % 64 | word[1] << 1 << (63 - cell % 64);
}

/* The lowest base at which every label finds a free cell. Tries 64 at a time. */
static size_t find_base(builder *build, const uint8_t *labels, size_t count) {
    build->first_free = cleat_max(build->first_free + SEARCH_CELLS, build->end) - SEARCH_CELLS;
    while (taken_from(build, build->first_free) == UINT64_MAX)
        build->first_free += 64;
    for (size_t base = build->first_free - labels[0];; base += 64) {
        uint64_t clashes = 0;
        for (size_t i = 0; i < count && clashes != UINT64_MAX; i++)
            clashes |= taken_from(build, base + labels[i]);
        if (clashes != UINT64_MAX)
            return base + (size_t)__builtin_ctzll(~clashes);
    }
}

/* Gives the child, which lies `depth` bytes down, its rank, and queues it if it has children in turn. */
static void add_child(builder *build, uint32_t parent, branch child, uint32_t depth) {
    cleat_trie *trie = build->trie;
    build->taken[child.cell / 64] |= UINT64_C(1) << child.cell % 64;
    trie->cells[child.cell].parent = parent;

    uint32_t bytes_left = build->dictionary->words[child.from].length - depth;
    if (build->nodes) {
        build->nodes[build->node_count++] = child.cell;
    } else if (child.to - child.from == 1 && bytes_left > SHORTEST_TAIL) {
        trie->ranks[child.cell] = child.from | CLEAT_TRIE_TAIL;
        return;
    }
    trie->ranks[child.cell] = bytes_left == 0 ? child.from : build->nodes ? 0 : trie->ranks[parent];
    child.from += bytes_left == 0;
    build->next_level[build->next_count] = child;
    build->next_count += child.from < child.to;
}

static bool add_children(builder *build, branch node, uint32_t depth) {
    const cleat_dictionary *dictionary = build->dictionary;
    uint8_t labels[BYTE_VALUES + 1];
    uint32_t firsts[BYTE_VALUES + 1];
    size_t count = 0;
    int previous = -1;
    for (uint32_t rank = node.from; rank < node.to; rank++) {
        uint8_t label = dictionary->bytes[dictionary->words[rank].offset + depth];
        labels[count] = label;
        firsts[count] = rank;
        count += label != previous;
        previous = label;
    }
    firsts[count] = node.to;
    if (count == 0)
        return true;

    size_t base = find_base(build, labels, count);
    build->trie->cells[node.cell].base = (uint32_t)base;
    for (size_t i = 0; i < count; i++)
        add_child(build, node.cell, (branch){(uint32_t)(base + labels[i]), firsts[i], firsts[i + 1]}, depth + 1);
    build->end = cleat_max(build->end, base + labels[count - 1] + 1);
    return make_room(build);
}

static cleat_status build_levels(builder *build) {
    const cleat_dictionary *dictionary = build->dictionary;
    *build->trie = (cleat_trie){0};
    /* The first cells stay empty, for the leaves' base to point at. */
    build->first_free = build->end = BYTE_VALUES;
    size_t widest = (size_t)dictionary->count + 1;
    branch *levels = cleat_allocate(2 * widest * sizeof *levels);
    bool has_room = levels && grow(build, 4 * SLACK_CELLS + CELLS_PER_WORD * widest) && make_room(build);
    if (has_room)
        levels[0] = (branch){CLEAT_TRIE_ROOT, 1, dictionary->count + 1};

    size_t count = 1;
    for (uint32_t depth = 0; has_room && count; depth++) {
        const branch *level = levels + depth % 2 * widest;
        build->next_level = levels + (depth + 1) % 2 * widest;
        build->next_count = 0;
        for (size_t i = 0; has_room && i < count; i++)
            has_room = add_children(build, level[i], depth);
        count = build->next_count;
    }
    free(levels);
    free(build->taken);
    return has_room ? CLEAT_OK
                    : cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a trie of %u words", dictionary->count);
}

cleat_status cleat_trie_init_with_tails(cleat_trie *trie, const cleat_dictionary *dictionary) {
    return build_levels(&(builder){.trie = trie, .dictionary = dictionary});
}

cleat_status cleat_trie_init_in_full(cleat_trie *trie, const cleat_dictionary *dictionary, uint32_t *nodes,
                                     size_t *node_count) {
    nodes[0] = CLEAT_TRIE_ROOT;
    builder build = {.trie = trie, .dictionary = dictionary, .nodes = nodes, .node_count = 1};
    cleat_status status = build_levels(&build);
    *node_count = build.node_count;
    return status;
}

void cleat_trie_destroy(cleat_trie *trie) {
    cleat_free_bulk(trie->cells, block_bytes(trie->capacity));
}
