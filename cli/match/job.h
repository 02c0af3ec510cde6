/* A run of `cleat match`, and its two ways through a text. */
#ifndef CLEAT_CLI_MATCH_JOB_H
#define CLEAT_CLI_MATCH_JOB_H

#include "packed.h"
#include "pipeline.h"
#include "printer.h"
#include "words.h"

typedef struct match_job {
    match_request request;
    word_list words;
    cleat_engine *engine;
    unsigned flags;     /* of every query */
    size_t readers;     /* threads that may each search a part of a file */
    size_t piece_bytes; /* what the engine needs at once for its full speed */

    buffer buffers[MAX_WORKERS]; /* kept from text to text */
    text_unpacker unpacker;
    printer out;
    uint64_t *tally; /* by word, for REPORT_TALLY */
    bool selected_any;
} match_job;

/* Each returns the number of matches for REPORT_MATCH_COUNT, and otherwise of selected lines. */

/* Follows the lines, and serves any request. */
uint64_t search_text(match_job *job, text_source *source);

/* Leaves the counting to the library, and shares a file among threads. Not for -m or the empty word. */
uint64_t count_text(match_job *job, text_source *source);

/* Pieces start small, so that a short text or an early answer costs little. */
static inline size_t next_piece_bytes(const match_job *job, const text_source *source) {
    if (source->position < CACHED_PIECE_BYTES)
        return CACHED_PIECE_BYTES;
    return source->position < job->piece_bytes ? (size_t)source->position : job->piece_bytes;
}

static inline cleat_match_mode mode_of_matches(const match_request *request) {
    return request->overlapping ? CLEAT_MATCH_ALL : CLEAT_MATCH_LEFTMOST_LONGEST;
}

#endif
