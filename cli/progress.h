/* A status line on standard error, shown only on a terminal and only once the work has taken a while. */
#ifndef CLEAT_CLI_PROGRESS_H
#define CLEAT_CLI_PROGRESS_H

#include <stdint.h>

/* Starts a stage, such as "reading". `activity` must outlive it; a `total` of 0 is unknown. */
void progress_begin(const char *activity, uint64_t total);

/* Thread-safe. Where the total is unknown, `amount` counts bytes. */
void progress_advance(uint64_t amount);

/* Wipes the line. Thread-safe. */
void progress_end(void);

/* A monotonic clock. */
double seconds_now(void);

#endif
