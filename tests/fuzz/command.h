/* The command's readers within a fuzzer. command.c stands in for cli/messages.c, so that a refusal returns, and for
 * cli/buffer.c, so that a sanitizer sees where a buffer ends. */
#ifndef CLEAT_TESTS_FUZZ_COMMAND_H
#define CLEAT_TESTS_FUZZ_COMMAND_H

#include "fuzz.h"

/* Runs `reader` with `file` as standard input, and then frees every buffer. False if it called `fail`. */
bool accepts(void (*reader)(blob file), blob file);

/* The file as UTF-8 without a byte order mark, by iconv, and then a NUL. `at` is NULL if it is damaged UTF-16 or
 * UTF-32. The caller frees it. */
blob decoded(blob file);

#endif
