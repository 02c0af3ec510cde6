/* Saved matchers, as they are and with their sizes and checksum made valid. One that loads must search rightly. */
#include "base/bytes.h"
#include "matching.h"

enum { COUNT_AT = 16, TOTAL_BYTES_AT = 20, FIXED_BYTES = 32, BYTES_PER_WORD = 8 };

static void load(blob file) {
    cleat_matcher *matcher;
    cleat_status status = cleat_matcher_load(file.at, file.bytes, &matcher);
    if (status != CLEAT_OK) {
        assert_fails(status, CLEAT_ERROR_DATA, "saved matcher");
        assert_null(matcher);
        return;
    }
    blob saved = {malloc(file.bytes), 0};
    assert_ok(cleat_matcher_save(matcher, saved.at, file.bytes, &saved.bytes));
    assert_same(saved, file);
    assert_searches(matcher, file);
    free(saved.at);
    cleat_matcher_close(matcher);
}

/* The last word takes up any change in size. */
static void forge_sizes(blob file) {
    uint64_t count = file.bytes < FIXED_BYTES ? 0 : cleat_load_4(file.at + COUNT_AT);
    if (!count || count * BYTES_PER_WORD > file.bytes - FIXED_BYTES)
        return;
    uint32_t total = (uint32_t)(file.bytes - FIXED_BYTES - count * BYTES_PER_WORD);
    cleat_store_4(file.at + TOTAL_BYTES_AT, total);
    cleat_store_4(file.at + TOTAL_BYTES_AT + 4 * count, total);
}

void fuzz(blob file) {
    load(file);
    forge_hash(file);
    load(file);
    forge_sizes(file);
    forge_hash(file);
    load(file);
}
