/* What the fronts of the matcher and the codec share: the checks of saving, of streams and of self-tests. */
#ifndef CLEAT_RUNTIME_CALLS_H
#define CLEAT_RUNTIME_CALLS_H

#include <stddef.h>

#include "base/error.h"

/* Clears the result, too. */
static inline cleat_status cleat_check_whole_call(bool has_input, bool has_output, size_t *result_bytes) {
    if (!result_bytes)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the place for the size is NULL");
    *result_bytes = 0;
    if (!has_input || !has_output)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the %s is NULL", has_input ? "output" : "input");
    return CLEAT_OK;
}

/* Sets `*bytes`, and refuses a `to` that is not NULL and has too little room. */
static inline cleat_status cleat_check_saving(const void *thing, size_t needed, const void *to, size_t capacity,
                                              size_t *bytes) {
    if (!thing || !bytes)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "what is to be saved, or the place for its size, is NULL");
    *bytes = needed;
    if (to && capacity < needed)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the saved form takes %zu bytes, and there is room for %zu", needed,
                          capacity);
    return CLEAT_OK;
}

/* The status that a self-test should return. What a device gave that cannot be right is a wrong answer, which is
 * remembered, and not a driver's error, which may pass. */
static inline cleat_status cleat_trial_status(cleat_status status) {
    return status == CLEAT_ERROR_DRIVER && !cleat_last_driver_error() ? CLEAT_OK : status;
}

typedef enum cleat_stream_state { CLEAT_STREAM_READY, CLEAT_STREAM_RUNNING, CLEAT_STREAM_OVER } cleat_stream_state;

/* `state` is NULL if the stream is. */
static inline cleat_status cleat_stream_enter(cleat_stream_state *state, const void *piece, size_t bytes) {
    if (!state || (!piece && bytes))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the %s is NULL", state ? "piece" : "stream");
    if (*state == CLEAT_STREAM_RUNNING)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "a stream cannot be used from its own callback");
    if (*state == CLEAT_STREAM_OVER)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the stream has finished or failed, and can only be closed");
    *state = CLEAT_STREAM_RUNNING;
    return CLEAT_OK;
}

static inline cleat_status cleat_stream_leave(cleat_stream_state *state, cleat_status status, bool has_finished) {
    *state = status != CLEAT_OK || has_finished ? CLEAT_STREAM_OVER : CLEAT_STREAM_READY;
    return status;
}

#endif
