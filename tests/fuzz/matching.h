#ifndef CLEAT_TESTS_FUZZ_MATCHING_H
#define CLEAT_TESTS_FUZZ_MATCHING_H

#include "fuzz.h"

/* The matcher finds in `text` what a naive search finds. The text's size picks the mode, flags and method. */
void assert_searches(cleat_matcher *matcher, blob text);

#endif
