/* One thread's pass over a chunk with a sieve and a walker, for as long as the walks keep within their budget. */
#ifndef CLEAT_TEXT_MATCH_HOST_PASS_H
#define CLEAT_TEXT_MATCH_HOST_PASS_H

#include <stdatomic.h>

#include "text/match/host/sieve.h"
#include "text/match/host/walk.h"

typedef struct cleat_pass {
    const cleat_sieve *sieve;
    const cleat_walker *walker;
    const cleat_chunk *chunk;
    cleat_border border;
    const bool *passes; /* by byte: whether it passes the border */
    size_t at;          /* the sieve has marked the positions before this */

    int64_t steps_per_byte;
    int64_t budget;          /* steps in hand; negative once the pass has given up */
    _Atomic int64_t *credit; /* more of them, shared by all passes, and never refilled */
} cleat_pass;

/* Marks the next blocks, at least one and at most CLEAT_SIEVE_MAX_BLOCKS, and returns their number.
 * `marked` is the sieve's result. */
size_t cleat_pass_mark(cleat_pass *pass, uint64_t *marks, uint32_t *marked);

/* Writes the starts of enough candidates for a walk, at most CLEAT_WALK_MAX_CANDIDATES, and returns their number. */
size_t cleat_pass_propose(cleat_pass *pass, cleat_hit *hits);

/* Turns candidates into the hits that pass the border, and returns their number; 0 if the pass gives up. */
size_t cleat_pass_settle(cleat_pass *pass, cleat_hit *hits, size_t count);

/* Applies the border to hits from elsewhere. */
size_t cleat_pass_keep_whole(const cleat_pass *pass, cleat_hit *hits, size_t count);

enum { CLEAT_LINES_SPAN = 16 << 10 };

/* Goes on by up to CLEAT_LINES_SPAN positions, and returns hits that include the first of each line, but few others.
 * `hits` has room for two at each position. */
size_t cleat_pass_lines(cleat_pass *pass, cleat_hit *hits);

#endif
