/* Each visit that the parse pays to a node of the trie takes one byte into a token. So the next dictionary has the most
 * visited of the present nodes, and of those that would have been visited had they been there. No node has more visits
 * than its parent, which keeps every prefix in.
 *
 * Tokens, sightings and the tokens to come are all in one order, so that the work is merging of sorted lists. */
#include "text/codec/growth.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "text/codec/cutoff.h"

/* A would-be token. Its key is a present token's code, and then its last byte; or, one level further out, the key of
 * such a candidate and then its last byte. */
typedef struct candidate {
    uint32_t key, score;
} candidate;

typedef struct candidates {
    candidate *next, *end;
} candidates;

/* The key that a new token's children start with, and how far out from the present tokens they are. */
typedef struct origin {
    uint32_t key, level;
} origin;

enum { LEVELS = 2, ALL_BUT_TOP = CLEAT_TOP_SCORE - 1 };

typedef struct grower {
    const cleat_growth *growth;
    uint32_t *scores; /* of the present tokens */
    candidate *room;
    candidates present, added[LEVELS];
    origin *origins;
    cleat_pack_dictionary *grown;
    cleat_cutoff cutoff;
} grower;

static uint32_t key_of(const cleat_pack_dictionary *dictionary, uint32_t code) {
    return (uint32_t)dictionary->parents[code] << 8 | dictionary->labels[code];
}

static void score_present(grower *all) {
    const cleat_growth *growth = all->growth;
    const cleat_pack_dictionary *from = growth->from, *kept = growth->kept;
    uint32_t *scores = all->scores;
    for (size_t i = 0; i < growth->count; i++)
        scores[growth->sightings[i] >> 16]++;
    for (uint32_t code = from->count; code-- > 256;) {
        scores[from->parents[code]] += scores[code];
        scores[code] = (uint32_t)cleat_min(scores[code], ALL_BUT_TOP);
    }

    /* Until their own turn comes, the origins hold the kept tokens' present codes. */
    for (uint32_t token = 256, code = 256; kept && token < kept->count; token++) {
        uint32_t key = all->origins[kept->parents[token]].key << 8 | kept->labels[token];
        while (key_of(from, code) != key)
            code++;
        all->origins[token].key = code;
        scores[code] = CLEAT_TOP_SCORE;
    }
    for (uint32_t code = 256; code < from->count; code++)
        cleat_cutoff_count(&all->cutoff, scores[code]);
}

/* Counts runs of equal keys. Most are too short to matter, and a branch on where they end would be a coin's toss. */
static candidates find_added(grower *all, unsigned level, candidate *to) {
    const cleat_growth *growth = all->growth;
    const uint32_t *sightings = growth->sightings;
    const uint8_t *lengths = growth->from->lengths;
    unsigned shift = 8 * (LEVELS - 1 - level);
    size_t found = 0, least = growth->least_visits;
    for (size_t i = 0, count = level < growth->reach ? growth->count : 0, run = 0; i < count; i++) {
        uint32_t key = sightings[i] >> shift;
        size_t goes_on = i + 1 < count && sightings[i + 1] >> shift == key;
        to[found] = (candidate){key, (uint32_t)++run};
        found += (run >= least) & !goes_on;
        run &= 0 - goes_on;
    }
    candidates list = {to, to};
    for (size_t i = 0; i < found; i++)
        if (lengths[to[i].key >> (16 - shift)] + level < CLEAT_TOKEN_BYTES) {
            *list.end = (candidate){to[i].key, (uint32_t)cleat_min(to[i].score, ALL_BUT_TOP)};
            cleat_cutoff_count(&all->cutoff, list.end++->score);
        }
    return list;
}

static void drop_hopeless(const cleat_cutoff *cutoff, candidates *list) {
    candidate *end = list->next;
    for (const candidate *at = list->next; at < list->end; at++) {
        *end = *at;
        end += at->score >= cutoff->score;
    }
    list->end = end;
}

/* The label of the next candidate under `key`, or 256 if there is none. Passes those whose parent did not get in. */
static uint32_t next_label(candidates *list, uint32_t key) {
    while (list->next < list->end && list->next->key >> 8 < key)
        list->next++;
    return list->next < list->end && list->next->key >> 8 == key ? list->next->key & 0xFF : 256;
}

static void offer_children(grower *all, uint32_t parent) {
    origin source = all->origins[parent];
    if (source.level == LEVELS)
        return;
    candidates none = {0}, *present = source.level ? &none : &all->present, *added = &all->added[source.level];
    for (;;) {
        uint32_t old_label = next_label(present, source.key), new_label = next_label(added, source.key);
        if (old_label == 256 && new_label == 256)
            return;
        bool is_present = old_label <= new_label;
        const candidate *child = is_present ? present->next++ : added->next++;
        if (old_label == new_label) /* the end of a strand cut a token short */
            added->next++;
        if (cleat_cutoff_admits(&all->cutoff, child->score))
            all->origins[cleat_pack_dictionary_add(all->grown, parent, (uint8_t)child->key)] =
                is_present ? (origin){(uint32_t)(child - all->room), 0} : (origin){child->key, source.level + 1};
    }
}

static cleat_status grow(grower *all) {
    const cleat_growth *growth = all->growth;
    for (uint32_t code = 0; code < 256; code++)
        all->origins[code] = (origin){code, 0};
    score_present(all);
    for (uint32_t code = 256; code < growth->from->count; code++)
        all->room[code] = (candidate){key_of(growth->from, code), all->scores[code]};
    all->present = (candidates){all->room + 256, all->room + growth->from->count};
    for (unsigned level = 0; level < LEVELS; level++)
        all->added[level] = find_added(all, level, level ? all->added[level - 1].end : all->present.end);

    size_t admitted = cleat_cutoff_settle(&all->cutoff, growth->most_tokens - 256, growth->least_visits);
    cleat_status status = cleat_pack_dictionary_start(256 + admitted, &all->grown);
    if (status != CLEAT_OK)
        return status;
    for (unsigned level = 0; level < LEVELS; level++)
        drop_hopeless(&all->cutoff, &all->added[level]);
    for (uint32_t code = 0; code < all->grown->count; code++)
        offer_children(all, code);
    cleat_pack_dictionary_finish(all->grown);
    return CLEAT_OK;
}

cleat_status cleat_grow(const cleat_growth *growth, cleat_pack_dictionary **grown) {
    size_t most_candidates = growth->from->count + growth->reach * (growth->count / growth->least_visits) + 1;
    grower all = {.growth = growth,
                  .scores = cleat_allocate_zeroed(growth->from->count, sizeof(uint32_t)),
                  .room = cleat_allocate(most_candidates * sizeof(candidate)),
                  .origins = cleat_allocate(growth->most_tokens * sizeof(origin))};
    cleat_status status = all.scores && all.room && all.origins
                              ? grow(&all)
                              : cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for training");
    free(all.scores);
    free(all.room);
    free(all.origins);
    *grown = all.grown;
    return status;
}
