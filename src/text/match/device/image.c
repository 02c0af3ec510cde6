#include "text/match/device/image.h"

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "text/match/host/automaton.h"

enum { BYTE_VALUES = 256, ALIGNMENT_BYTES = 128 };

typedef struct builder {
    const cleat_dictionary *dictionary;
    cleat_automaton *automaton;
    uint32_t *cells; /* by state */
    size_t states;
    uint32_t *state_of; /* by cell */
    uint8_t classes[BYTE_VALUES];
    cleat_image_shape shape;
    char *memory;
} builder;

/* Each byte of the words has a class, which its capital shares if they fold. All other bytes share one. */
static uint32_t assign_classes(builder *build) {
    const uint8_t *labels = build->automaton->labels;
    const bool *occurs = build->dictionary->occurs;
    uint32_t count = memchr(occurs, false, BYTE_VALUES) != NULL;
    for (unsigned byte = 0; byte < BYTE_VALUES; byte++)
        if (occurs[byte] && labels[byte] == byte)
            build->classes[byte] = (uint8_t)count++;
    for (unsigned byte = 0; byte < BYTE_VALUES; byte++)
        build->classes[byte] = build->classes[labels[byte]];
    return count;
}

static match_u64 reserve(cleat_image_shape *shape, size_t count, size_t element_bytes) {
    size_t at = shape->bytes;
    shape->bytes += cleat_divide_up(count * element_bytes, ALIGNMENT_BYTES) * ALIGNMENT_BYTES;
    return at;
}

static void lay_out(builder *build, size_t row_bytes) {
    cleat_image_shape *shape = &build->shape;
    match_tables *tables = &shape->tables;
    size_t ranks = (size_t)build->dictionary->count + 1;
    tables->classes = assign_classes(build);
    tables->longest = build->dictionary->longest;
    bool is_narrow = 2 * build->states <= UINT16_MAX && build->states * tables->classes * 2 <= row_bytes;
    shape->move_bytes = is_narrow ? 2 : 4;
    tables->rows = (match_u32)cleat_max(1, cleat_min(build->states, row_bytes / shape->move_bytes / tables->classes));
    shape->has_nodes = tables->rows < build->states;

    tables->moves_at = reserve(shape, (size_t)tables->rows * tables->classes, shape->move_bytes);
    tables->classes_at = reserve(shape, BYTE_VALUES, 1);
    tables->ranks_at = reserve(shape, build->states, sizeof(uint32_t));
    tables->nodes_at = reserve(shape, shape->has_nodes ? build->states + 1 : 0, sizeof(match_node));
    tables->labels_at = reserve(shape, shape->has_nodes ? build->states : 0, 1);
    tables->words_at = reserve(shape, ranks, sizeof(cleat_word));
    tables->shorter_at = reserve(shape, CLEAT_BORDER_KINDS * ranks, sizeof(uint32_t));
}

static uint8_t label_of(const builder *build, size_t state) {
    const cleat_trie_cell *trie = build->automaton->trie.cells;
    uint32_t cell = build->cells[state];
    return build->classes[cell - trie[trie[cell].parent].base];
}

static void set_move(const builder *build, size_t state, size_t child) {
    size_t index = state * build->shape.tables.classes + label_of(build, child);
    uint32_t move = 2 * (uint32_t)child + (build->automaton->trie.ranks[build->cells[child]] != 0);
    void *moves = build->memory + build->shape.tables.moves_at;
    if (build->shape.move_bytes == 2)
        ((uint16_t *)moves)[index] = (uint16_t)move;
    else
        ((uint32_t *)moves)[index] = move;
}

/* A row is its fallback's, which is nearer the root and so already made, but for the state's own children. */
static void fill_states(const builder *build) {
    const match_tables *tables = &build->shape.tables;
    const cleat_automaton *automaton = build->automaton;
    size_t row_bytes = tables->classes * build->shape.move_bytes;
    char *rows = build->memory + tables->moves_at;
    uint32_t *ranks = (uint32_t *)(build->memory + tables->ranks_at);
    match_node *nodes = (match_node *)(build->memory + tables->nodes_at);
    uint8_t *labels = (uint8_t *)(build->memory + tables->labels_at);

    size_t child = 1;
    for (size_t state = 0; state < build->states; state++) {
        uint32_t cell = build->cells[state];
        build->state_of[cell] = (uint32_t)state;
        uint32_t fallback = build->state_of[automaton->fallbacks[cell]];
        ranks[state] = automaton->trie.ranks[cell];
        if (state > 0 && state < tables->rows)
            memcpy(rows + state * row_bytes, rows + fallback * row_bytes, row_bytes);
        if (build->shape.has_nodes)
            nodes[state] = (match_node){(match_u32)child, fallback};
        for (; child < build->states && automaton->trie.cells[build->cells[child]].parent == cell; child++) {
            if (state < tables->rows)
                set_move(build, state, child);
            else
                labels[child] = label_of(build, child);
        }
    }
    if (build->shape.has_nodes)
        nodes[build->states].first_child = (match_u32)child;
}

static void copy_words(const builder *build) {
    const cleat_dictionary *dictionary = build->dictionary;
    const match_tables *tables = &build->shape.tables;
    size_t ranks = (size_t)dictionary->count + 1;
    memcpy(build->memory + tables->classes_at, build->classes, sizeof build->classes);
    memcpy(build->memory + tables->words_at, dictionary->words, ranks * sizeof(cleat_word));
    for (size_t border = 0; border < CLEAT_BORDER_KINDS; border++)
        memcpy(build->memory + tables->shorter_at + border * ranks * sizeof(uint32_t), dictionary->shorter[border],
               ranks * sizeof(uint32_t));
}

cleat_status cleat_match_image(const cleat_dictionary *dictionary, size_t row_bytes, cleat_image_shape *shape,
                               void **memory) {
    builder build = {.dictionary = dictionary};
    cleat_status status = cleat_automaton_create_listing(dictionary, &build.automaton, &build.cells, &build.states);
    if (status != CLEAT_OK)
        return status;
    lay_out(&build, row_bytes);
    build.state_of = cleat_allocate(build.automaton->trie.cell_count * sizeof *build.state_of);
    build.memory = build.state_of ? cleat_allocate_zeroed(build.shape.bytes, 1) : NULL;
    if (build.memory) {
        fill_states(&build);
        copy_words(&build);
    } else {
        status =
            cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for %zu bytes of a matcher's tables", build.shape.bytes);
    }
    *shape = build.shape;
    *memory = build.memory;
    free(build.state_of);
    free(build.cells);
    cleat_automaton_free(build.automaton);
    return status;
}
