/* The arithmetic of a device sort: its levels, bins and work lists. The host never reads anything back, so each list
 * has room for the worst case. */
#ifndef CLEAT_SORT_DEVICE_SCHEDULE_H
#define CLEAT_SORT_DEVICE_SCHEDULE_H

#include "sort/device/tuning.h"
#include "sort/kernels/layout.h"

/* The most keys that two levels bring down to jobs. A longer input is sorted in pieces of this size, then merged. */
size_t cleat_sort_piece_keys(const cleat_sort_tuning *tuning);

/* How many keys more than `count` the scratch should hold, so that the first level need not be counted. */
size_t cleat_sort_slack_keys(const cleat_sort_tuning *tuning, size_t count, size_t key_bytes);

/* Sets all of `call` that follows from its slack and its count, which is at most a piece.
 * Returns the size of the work buffer, which never falls as the count grows. */
size_t cleat_sort_schedule(const cleat_sort_tuning *tuning, sort_call *call);

/* The most segments that a level can have. */
size_t cleat_sort_max_segments(const sort_call *call);

#endif
