/* Lays a dictionary's trie out as a double array, first fit, trying 64 bases at a time. */
#include "text/codec/parser.h"

#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"

/* A family is a token's children. Families of about one size fit the same gaps, so each size resumes its search a
 * little before where it last succeeded, and the whole takes linear time. */
enum { FAMILY_SIZES = 9, WORDS_BACK = 4, WORDS_AHEAD = 256 / 64 };

typedef struct layout {
    uint64_t *taken_bases, *taken_slots; /* a bit for each */
    size_t cleared_words;                /* text comes nowhere near the worst case, so they are cleared as needed */
    size_t resume_word[FAMILY_SIZES];
    uint32_t *bases, highest_base;
} layout;

static uint64_t bits_from(const uint64_t *bits, size_t first) {
    return bits[first / 64] >> first % 64 | bits[first / 64 + 1] << 1 << (63 - first % 64);
}

/* No base is 255 modulo 256. So a slot whose low byte is its index plus 1 is the child of no token. */
static uint64_t free_bases(layout *all, size_t word) {
    for (; all->cleared_words <= word + WORDS_AHEAD; all->cleared_words++)
        all->taken_bases[all->cleared_words] = all->taken_slots[all->cleared_words] = 0;
    return ~(all->taken_bases[word] | (uint64_t)(word % 4 == 3) << 63);
}

static void take_base(layout *all, uint32_t code, size_t word, uint64_t fitting) {
    uint32_t base = (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(fitting);
    all->taken_bases[word] |= fitting & -fitting;
    all->bases[code] = base;
    all->highest_base = (uint32_t)cleat_max(all->highest_base, base);
}

static void place_family(layout *all, uint32_t parent, const uint8_t *labels, uint32_t count) {
    size_t *resume = &all->resume_word[31 - __builtin_clz(count)];
    size_t word = *resume - cleat_min(*resume, WORDS_BACK);
    uint64_t fitting;
    for (;; word++) {
        fitting = free_bases(all, word);
        for (uint32_t i = 0; fitting && i < count; i++)
            fitting &= ~bits_from(all->taken_slots, word * 64 + labels[i]);
        if (fitting)
            break;
    }
    *resume = cleat_max(*resume, word);
    take_base(all, parent, word, fitting);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = all->bases[parent] + labels[i];
        all->taken_slots[slot / 64] |= UINT64_C(1) << slot % 64;
    }
}

static void place_all(layout *all, const cleat_pack_dictionary *dictionary) {
    memset(all->bases, 0xFF, dictionary->count * sizeof *all->bases);
    for (uint32_t first = 256, end = first; first < dictionary->count; first = end) {
        while (end < dictionary->count && dictionary->parents[end] == dictionary->parents[first])
            end++;
        place_family(all, dictionary->parents[first], dictionary->labels + first, end - first);
    }
    size_t word = 0;
    for (uint32_t code = 0; code < dictionary->count; code++) {
        if (all->bases[code] != UINT32_MAX)
            continue;
        while (!free_bases(all, word))
            word++;
        take_base(all, code, word, free_bases(all, word));
    }
}

static cleat_parser *fill(const layout *all, const cleat_pack_dictionary *dictionary) {
    size_t slots = (all->highest_base + 256 + 1) / 2 * 2;
    cleat_parser *parser = cleat_allocate(sizeof *parser + slots * (sizeof(uint32_t) + sizeof(uint16_t)));
    if (!parser)
        return NULL;
    parser->slots = slots;
    parser->codes = memset(parser->steps + slots, 0, slots * sizeof(uint16_t));
    for (size_t slot = 0; slot < slots; slot++)
        parser->steps[slot] = (slot + 1) & 0xFF;
    for (uint32_t code = 0; code < dictionary->count; code++) {
        uint8_t label = dictionary->labels[code];
        uint32_t *place = code < 256 ? parser->roots : parser->steps + all->bases[dictionary->parents[code]];
        place[label] = all->bases[code] << 8 | label;
        parser->codes[all->bases[code]] = (uint16_t)code;
    }
    return parser;
}

static cleat_parser *make_parser(const cleat_pack_dictionary *dictionary) {
    /* At worst each family lies 257 past the one before, which keeps every base below 2^24. */
    size_t words = ((size_t)dictionary->count - 256) * 257 / 64 + 16;
    layout all = {.taken_bases = cleat_allocate(words * sizeof(uint64_t)),
                  .taken_slots = cleat_allocate(words * sizeof(uint64_t)),
                  .bases = cleat_allocate(dictionary->count * sizeof(uint32_t))};
    cleat_parser *parser = NULL;
    if (all.taken_bases && all.taken_slots && all.bases) {
        place_all(&all, dictionary);
        parser = fill(&all, dictionary);
    }
    free(all.taken_bases);
    free(all.taken_slots);
    free(all.bases);
    return parser;
}

cleat_status cleat_parser_of(const cleat_pack_dictionary *dictionary, const cleat_parser **parser) {
    _Atomic(cleat_parser *) *kept = &((cleat_pack_dictionary *)dictionary)->parser;
    if (!atomic_load(kept)) {
        cleat_parser *none = NULL, *made = make_parser(dictionary);
        if (!atomic_compare_exchange_strong(kept, &none, made))
            free(made);
    }
    *parser = atomic_load(kept);
    return *parser ? CLEAT_OK : cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a dictionary's tables");
}
