/* Picks the candidates with the highest scores in two passes, and without sorting them. */
#ifndef CLEAT_TEXT_CODEC_CUTOFF_H
#define CLEAT_TEXT_CODEC_CUTOFF_H

#include <stdbool.h>

#include "base/arithmetic.h"

enum { CLEAT_TOP_SCORE = 2047 }; /* higher ones count as this */

/* It starts zeroed. */
typedef struct cleat_cutoff {
    size_t with_score[CLEAT_TOP_SCORE + 1];
    size_t score, ties; /* the lowest that gets in, and how many more with just that one do */
} cleat_cutoff;

static inline void cleat_cutoff_count(cleat_cutoff *cutoff, size_t score) {
    cutoff->with_score[cleat_min(score, CLEAT_TOP_SCORE)]++;
}

/* Comes between the passes. Returns how many will get in: at most `places`, and none that scores under `least`. */
static inline size_t cleat_cutoff_settle(cleat_cutoff *cutoff, size_t places, size_t least) {
    size_t above = 0;
    for (cutoff->score = CLEAT_TOP_SCORE; cutoff->score > least && above + cutoff->with_score[cutoff->score] < places;)
        above += cutoff->with_score[cutoff->score--];
    cutoff->ties = cleat_min(cutoff->with_score[cutoff->score], places - above);
    return above + cutoff->ties;
}

/* Of those that tie, the first to ask get in. */
static inline bool cleat_cutoff_admits(cleat_cutoff *cutoff, size_t score) {
    score = cleat_min(score, CLEAT_TOP_SCORE);
    if (score != cutoff->score || !cutoff->ties)
        return score > cutoff->score;
    cutoff->ties--;
    return true;
}

#endif
