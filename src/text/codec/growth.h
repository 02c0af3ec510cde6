/* One round of training: from how a dictionary parsed a sample, the next dictionary. */
#ifndef CLEAT_TEXT_CODEC_GROWTH_H
#define CLEAT_TEXT_CODEC_GROWTH_H

#include "text/codec/dictionary.h"

/* One token of a parse, with the two bytes that came after it. */
static inline uint32_t cleat_sighting(uint32_t code, uint8_t next, uint8_t after_next) {
    return code << 16 | (uint32_t)next << 8 | after_next;
}

typedef struct cleat_growth {
    const cleat_pack_dictionary *from;
    const cleat_pack_dictionary *kept; /* its tokens, all of which `from` has, stay whatever their use; may be NULL */
    const uint32_t *sightings;         /* sorted */
    size_t count;
    size_t most_tokens, least_visits;
    unsigned reach; /* by how many bytes a token may grow: 0 to 2 */
} cleat_growth;

cleat_status cleat_grow(const cleat_growth *growth, cleat_pack_dictionary **grown);

#endif
