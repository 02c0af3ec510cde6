/* Each *_fuzz.c is one fuzzer. It judges with cmocka's assertions, so replay.c can run it as an ordinary test. */
#ifndef CLEAT_TESTS_FUZZ_H
#define CLEAT_TESTS_FUZZ_H

#include "text/codec/harness.h"

void fuzz(blob file);

/* libFuzzer's entry. It gives `fuzz` a copy that it may change. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The caller frees it. */
blob copy_of(const void *bytes, size_t count);

/* Makes the last 8 bytes the XXH3 of those before them, as saved matchers and cache entries have it. */
void forge_hash(blob file);

#endif
