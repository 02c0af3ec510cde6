#include "fuzz.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/bytes.h"

blob copy_of(const void *bytes, size_t count) {
    blob copy = {0};
    append(&copy, bytes, count);
    return copy;
}

void forge_hash(blob file) {
    if (file.bytes >= 8)
        cleat_store_8(file.at + file.bytes - 8, XXH3_64bits(file.at, file.bytes - 8));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blob file = copy_of(data, size);
    piece_seed = size; /* so that a failure can be repeated */
    fuzz(file);
    free(file.at);
    return 0;
}
