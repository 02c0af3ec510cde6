#include "text/match/host/automaton.h"

#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"

/* So many parts of a chunk are run side by side, so that their cache misses overlap. */
enum { LANES = 8 };

static uint32_t next_state(const cleat_automaton *automaton, uint32_t state, uint8_t label) {
    const cleat_trie_cell *cells = automaton->trie.cells;
    for (;; state = automaton->fallbacks[state]) {
        uint32_t child = cells[state].base + label;
        if (cells[child].parent == state)
            return child;
        if (state == CLEAT_TRIE_ROOT)
            return state;
    }
}

/* Word i of the reversed list is the word of rank `count` - i. Destroy `reversed` whatever the status. */
static cleat_status reverse(const cleat_dictionary *dictionary, cleat_dictionary *reversed) {
    cleat_word_list list;
    uint32_t *order = NULL;
    size_t total_bytes = dictionary->total_bytes;
    cleat_status status = cleat_word_list_init(&list, dictionary->count, total_bytes);
    if (status == CLEAT_OK && !(order = cleat_allocate(list.count * sizeof *order)))
        status = cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory to reverse %u words", list.count);
    if (status == CLEAT_OK) {
        for (size_t i = 0; i < total_bytes; i++)
            list.bytes[i] = dictionary->bytes[total_bytes - 1 - i];
        for (uint32_t i = 0; i < list.count; i++)
            list.offsets[i + 1] = (uint32_t)total_bytes - dictionary->words[list.count - i].offset;
        status = cleat_word_list_sort(&list, order);
    }
    if (status == CLEAT_OK)
        status = cleat_dictionary_init(reversed, &list, order, dictionary->folds);
    free(order);
    cleat_word_list_destroy(&list);
    return status;
}

static cleat_status link_nodes(cleat_automaton *automaton, const cleat_dictionary *reversed, const uint32_t *nodes,
                               size_t node_count) {
    const cleat_trie_cell *cells = automaton->trie.cells;
    uint32_t *ranks = automaton->trie.ranks;
    uint32_t *fallbacks = automaton->fallbacks = cleat_allocate_zeroed(automaton->trie.cell_count, sizeof *fallbacks);
    if (!fallbacks)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for an automaton of %zu states", node_count);
    for (size_t i = 1; i < node_count; i++) {
        uint32_t node = nodes[i];
        uint32_t parent = cells[node].parent;
        if (parent != CLEAT_TRIE_ROOT)
            fallbacks[node] = next_state(automaton, fallbacks[parent], (uint8_t)(node - cells[parent].base));
        ranks[node] = ranks[node] ? reversed->count - reversed->words[ranks[node]].index : ranks[fallbacks[node]];
    }
    return CLEAT_OK;
}

cleat_status cleat_automaton_create_listing(const cleat_dictionary *dictionary, cleat_automaton **automaton,
                                            uint32_t **listing, size_t *node_count) {
    cleat_dictionary reversed = {0};
    cleat_automaton *made = cleat_allocate_zeroed(1, sizeof *made);
    uint32_t *nodes = cleat_allocate((dictionary->total_bytes + 1) * sizeof *nodes);
    cleat_status status = made && nodes ? reverse(dictionary, &reversed)
                                        : cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for an automaton");
    if (status == CLEAT_OK)
        status = cleat_trie_init_in_full(&made->trie, &reversed, nodes, node_count);
    if (status == CLEAT_OK)
        status = link_nodes(made, &reversed, nodes, *node_count);
    if (status == CLEAT_OK) {
        made->longest = dictionary->longest;
        for (unsigned byte = 0; byte < 256; byte++)
            made->labels[byte] = dictionary->folds ? cleat_fold((uint8_t)byte) : (uint8_t)byte;
        *automaton = made;
        *listing = nodes;
    } else {
        cleat_automaton_free(made);
        free(nodes);
    }
    cleat_dictionary_destroy(&reversed);
    return status;
}

cleat_status cleat_automaton_create(const cleat_dictionary *dictionary, cleat_automaton **automaton) {
    uint32_t *nodes = NULL;
    size_t node_count;
    cleat_status status = cleat_automaton_create_listing(dictionary, automaton, &nodes, &node_count);
    free(nodes);
    return status;
}

void cleat_automaton_free(cleat_automaton *automaton) {
    if (!automaton)
        return;
    cleat_trie_destroy(&automaton->trie);
    free(automaton->fallbacks);
    free(automaton);
}

/* A lane has read the text down to `at`, and goes on down to `from`. */
typedef struct lane {
    size_t from, at;
    uint32_t state;
} lane;

static lane start_lane(const cleat_automaton *automaton, const uint8_t *text, size_t bytes, size_t from, size_t to) {
    uint32_t state = CLEAT_TRIE_ROOT;
    for (size_t at = cleat_min(bytes, to + automaton->longest); at > to; at--)
        state = next_state(automaton, state, automaton->labels[text[at - 1]]);
    return (lane){from, to, state};
}

/* One step, without a branch: to a child, which consumes the byte, or to the fallback, which does not. */
static inline void step(const cleat_automaton *automaton, const uint8_t *text, lane *run, cleat_hit *hits) {
    const cleat_trie_cell *cells = automaton->trie.cells;
    uint32_t state = run->state;
    uint32_t child = cells[state].base + automaton->labels[text[run->at - 1]];
    uint32_t exists = cells[child].parent == state;
    uint32_t fallback = automaton->fallbacks[state];
    hits[run->at - 1].rank = run->state = fallback ^ ((fallback ^ child) & -exists);
    run->at -= exists | (state == CLEAT_TRIE_ROOT);
}

size_t cleat_automaton_run(const cleat_automaton *automaton, const cleat_chunk *chunk, size_t from, cleat_hit *hits) {
    const uint8_t *text = chunk->text + from;
    size_t starts = chunk->starts - from;
    size_t lane_count = cleat_max(1, cleat_min(LANES, starts / (4 * automaton->longest + 1)));
    lane lanes[LANES];
    for (size_t i = 0; i < lane_count; i++)
        lanes[i] = start_lane(automaton, text, chunk->bytes - from, (uint64_t)starts * i / lane_count,
                              (uint64_t)starts * (i + 1) / lane_count);

    while (lane_count) {
        size_t nearest = 0;
        for (size_t i = 1; i < lane_count; i++)
            if (lanes[i].at - lanes[i].from < lanes[nearest].at - lanes[nearest].from)
                nearest = i;
        for (size_t steps = lanes[nearest].at - lanes[nearest].from; steps; steps--)
            for (size_t i = 0; i < lane_count; i++)
                step(automaton, text, &lanes[i], hits);
        if (lanes[nearest].at == lanes[nearest].from)
            lanes[nearest] = lanes[--lane_count];
    }

    size_t count = 0;
    for (size_t i = 0; i < starts; i++) {
        uint32_t rank = automaton->trie.ranks[hits[i].rank];
        hits[count] = (cleat_hit){(uint32_t)(from + i), rank};
        count += rank != 0;
    }
    return count;
}
