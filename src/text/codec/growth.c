/* Each visit that the parse pays to a node of the trie takes one byte into a token. So the next dictionary has the most
 * visited of the present nodes, and of those that would have been visited had they been there. No node has more visits
 * than its parent, which keeps every prefix in. */
#include "text/codec/growth.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "text/codec/cutoff.h"

enum { NEW = CLEAT_WIDE_TOKENS };

/* A token of the next dictionary. */
typedef struct origin {
    uint32_t code;       /* in the present one, or NEW */
    uint32_t first, end; /* the sightings that could make it longer */
} origin;

typedef struct grower {
    const cleat_growth *growth;
    uint32_t *first_sighting, *first_child; /* of each present token, and of one past the last */
    uint32_t *visits;
    origin *origins;
    cleat_pack_dictionary *grown;
    cleat_cutoff cutoff;
} grower;

/* Where the sightings that agree with the first, from bit `shift` up, come to an end. */
static uint32_t end_of_group(const uint32_t *sightings, uint32_t first, uint32_t end, unsigned shift) {
    uint32_t at = first + 1;
    while (at < end && sightings[at] >> shift == sightings[first] >> shift)
        at++;
    return at;
}

static void count_visits(grower *all) {
    const cleat_growth *growth = all->growth;
    const cleat_pack_dictionary *from = growth->from;
    for (uint32_t code = 0, sighting = 0, child = 256; code <= from->count; code++) {
        all->first_sighting[code] = sighting;
        all->first_child[code] = child;
        while (sighting < growth->count && growth->sightings[sighting] >> 16 == code)
            sighting++;
        while (child < from->count && from->parents[child] == code)
            child++;
        all->visits[code] = sighting - all->first_sighting[code];
    }
    for (uint32_t code = from->count; code-- > 256;)
        all->visits[from->parents[code]] += all->visits[code];
}

/* Gives each kept token the top score, and every other token less. */
static void favour_kept(grower *all) {
    const cleat_pack_dictionary *from = all->growth->from, *kept = all->growth->kept;
    for (uint32_t code = 0; code < from->count; code++)
        all->visits[code] = (uint32_t)cleat_min(all->visits[code], CLEAT_TOP_SCORE - 1);
    for (uint32_t token = 0; kept && token < kept->count; token++) {
        uint32_t code = token < 256 ? token : all->first_child[all->origins[kept->parents[token]].code];
        while (from->labels[code] != kept->labels[token])
            code++;
        all->origins[token].code = code;
        all->visits[code] = CLEAT_TOP_SCORE;
    }
}

static size_t new_score(origin group) {
    return cleat_min(group.end - group.first, CLEAT_TOP_SCORE - 1);
}

static void score_all(grower *all) {
    const cleat_growth *growth = all->growth;
    for (uint32_t code = 256; code < growth->from->count; code++)
        cleat_cutoff_count(&all->cutoff, all->visits[code]);
    for (unsigned added = 1; added <= growth->reach; added++)
        for (origin group = {0}; group.end < growth->count;) {
            group.first = group.end;
            group.end = end_of_group(growth->sightings, group.first, (uint32_t)growth->count, 16 - 8 * added);
            if (growth->from->lengths[growth->sightings[group.first] >> 16] + added <= CLEAT_TOKEN_BYTES)
                cleat_cutoff_count(&all->cutoff, new_score(group));
        }
}

static void offer(grower *all, uint32_t parent, uint8_t label, size_t score, origin source) {
    if (cleat_cutoff_admits(&all->cutoff, score))
        all->origins[cleat_pack_dictionary_add(all->grown, parent, label)] = source;
}

static origin present(const grower *all, uint32_t code) {
    return (origin){code, all->first_sighting[code], all->first_sighting[code + (all->growth->reach > 0)]};
}

/* Merges a token's present children with its new ones, in the order of their labels. */
static void offer_children(grower *all, uint32_t parent) {
    const cleat_growth *growth = all->growth;
    origin source = all->origins[parent];
    bool is_new = source.code == NEW;
    uint32_t child = is_new ? 0 : all->first_child[source.code];
    uint32_t children_end = is_new ? 0 : all->first_child[source.code + 1];
    unsigned shift = is_new ? 0 : 8;
    while (child < children_end || source.first < source.end) {
        unsigned old_label = child < children_end ? growth->from->labels[child] : 256;
        unsigned new_label = source.first < source.end ? growth->sightings[source.first] >> shift & 0xFF : 256;
        origin group = {NEW, source.first, source.first};
        if (new_label <= old_label)
            source.first = group.end = end_of_group(growth->sightings, source.first, source.end, shift);
        if (old_label <= new_label) {
            offer(all, parent, (uint8_t)old_label, all->visits[child], present(all, child));
            child++;
        } else {
            offer(all, parent, (uint8_t)new_label, new_score(group),
                  !is_new && growth->reach > 1 ? group : (origin){NEW, 0, 0});
        }
    }
}

static cleat_status grow(grower *all) {
    count_visits(all);
    favour_kept(all);
    score_all(all);
    size_t admitted = cleat_cutoff_settle(&all->cutoff, all->growth->most_tokens - 256, all->growth->least_visits);
    cleat_status status = cleat_pack_dictionary_start(256 + admitted, &all->grown);
    if (status != CLEAT_OK)
        return status;
    for (uint32_t code = 0; code < 256; code++)
        all->origins[code] = present(all, code);
    for (uint32_t code = 0; code < all->grown->count && all->grown->lengths[code] < CLEAT_TOKEN_BYTES; code++)
        offer_children(all, code);
    cleat_pack_dictionary_finish(all->grown);
    return CLEAT_OK;
}

cleat_status cleat_grow(const cleat_growth *growth, cleat_pack_dictionary **grown) {
    size_t entries = growth->from->count + 1;
    grower all = {.growth = growth,
                  .visits = cleat_allocate(3 * entries * sizeof(uint32_t)),
                  .origins = cleat_allocate(growth->most_tokens * sizeof(origin))};
    cleat_status status = CLEAT_OK;
    if (all.visits && all.origins) {
        all.first_sighting = all.visits + entries;
        all.first_child = all.first_sighting + entries;
        status = grow(&all);
    } else {
        status = cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for training");
    }
    free(all.visits);
    free(all.origins);
    *grown = all.grown;
    return status;
}
