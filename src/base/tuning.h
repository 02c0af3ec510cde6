/* CLEAT_TUNING="sort.bins=128 match.window_bytes=4096" overrides the library's tuning, for the work of finding better
 * values and for tests that need small ones. The names are no part of the API. */
#ifndef CLEAT_BASE_TUNING_H
#define CLEAT_BASE_TUNING_H

/* Sets `value` to the override for `name`, if there is one from `least` to `most`. */
void cleat_tune(const char *name, unsigned *value, unsigned least, unsigned most);

/* The same, then rounded down to a power of two. */
void cleat_tune_power(const char *name, unsigned *value, unsigned least, unsigned most);

#endif
