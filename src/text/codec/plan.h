/* Decides which dictionary packs which part of an input, from the input alone. */
#ifndef CLEAT_TEXT_CODEC_PLAN_H
#define CLEAT_TEXT_CODEC_PLAN_H

#include "text/codec/dictionary.h"

/* The plan sees this much at once. Windows start at multiples of it, so that a stream plans as a whole buffer does. */
enum { CLEAT_WINDOW_BYTES = 64 << 20 };

/* How often each byte occurs in some samples. */
typedef struct cleat_profile {
    uint32_t counts[256], total;
} cleat_profile;

typedef struct cleat_plan {
    const cleat_pack_dictionary *given;
    unsigned flags;
    bool is_stated; /* whether the frame has the record of the dictionary in use; its writer clears this */

    cleat_pack_dictionary *trained;
    cleat_profile trained_profile; /* of the content that it was last judged on, and so on */
    size_t trained_bytes;
    uint64_t trained_rate;
} cleat_plan;

/* The next part of a window. */
typedef struct cleat_part {
    size_t bytes;
    const cleat_pack_dictionary *dictionary; /* may be NULL; valid until the next part is planned */
    bool needs_record, is_shared;
} cleat_part;

/* Checks the caller's dictionary and flags. Destroy the plan whatever the status. */
cleat_status cleat_plan_init(cleat_plan *plan, const cleat_pack_dictionary *given, unsigned flags);
void cleat_plan_destroy(cleat_plan *plan);

/* If not, the data is never read, and need not be cut into windows. */
static inline bool cleat_plan_trains(const cleat_plan *plan) {
    return !plan->given || plan->flags & CLEAT_PACK_EXTEND;
}

/* `data` is what is left of a window, within one frame. A trained dictionary is only used if its blocks are sure to
 * save what its record takes. */
cleat_status cleat_plan_next(cleat_plan *plan, const uint8_t *data, size_t bytes, unsigned threads, cleat_part *part);

#endif
