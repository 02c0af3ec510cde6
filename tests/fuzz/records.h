/* Packed records, for the fuzzers: forging their checksums, and reading them in the plainest way. */
#ifndef CLEAT_TESTS_FUZZ_RECORDS_H
#define CLEAT_TESTS_FUZZ_RECORDS_H

#include "fuzz.h"
#include "text/codec/dictionary.h"

/* Whether a whole record lies at `at`. */
bool has_record(blob file, size_t at);

/* Gives the record at `at` its right checksum. `id` is as for cleat_record_seal. */
void forge_record(blob file, size_t at, uint32_t id);

/* Appends the codes' tokens, found by way of their parents. */
void append_tokens(blob *to, const cleat_pack_dictionary *dictionary, blob codes);

#endif
