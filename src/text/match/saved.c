/* The saved form of a matcher, which docs/match-design.md lays out. It holds the words and their order, and no table:
 * so it suits every machine and release, and nothing that a search trusts comes from a file. */
#include "text/match/matcher.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "runtime/calls.h"

enum { VERSION = 1, MAGIC_BYTES = 8, FIELD_BYTES = 4, CHECKSUM_BYTES = 8 };
enum { VERSION_AT = 8, FLAGS_AT = 12, COUNT_AT = 16, TOTAL_BYTES_AT = 20, HEADER_BYTES = 24 };

static uint64_t saved_size(uint64_t count, uint64_t total_bytes) {
    return HEADER_BYTES + 2 * count * FIELD_BYTES + total_bytes + CHECKSUM_BYTES;
}

static void write_matcher(const cleat_matcher *matcher, uint8_t *to, size_t bytes) {
    const cleat_word_list *list = &matcher->list;
    memcpy(to, CLEAT_MATCHER_MAGIC, MAGIC_BYTES);
    cleat_store_4(to + VERSION_AT, VERSION);
    cleat_store_4(to + FLAGS_AT, cleat_matcher_flags(matcher));
    cleat_store_4(to + COUNT_AT, list->count);
    cleat_store_4(to + TOTAL_BYTES_AT, list->offsets[list->count]);
    uint8_t *ends = to + HEADER_BYTES;
    uint8_t *order = ends + (size_t)list->count * FIELD_BYTES;
    for (size_t i = 0; i < list->count; i++) {
        cleat_store_4(ends + i * FIELD_BYTES, list->offsets[i + 1]);
        cleat_store_4(order + i * FIELD_BYTES, matcher->order[i]);
    }
    memcpy(order + (size_t)list->count * FIELD_BYTES, list->bytes, list->offsets[list->count]);
    cleat_store_8(to + bytes - CHECKSUM_BYTES, XXH3_64bits(to, bytes - CHECKSUM_BYTES));
}

cleat_status cleat_matcher_save(const cleat_matcher *matcher, void *to, size_t capacity, size_t *bytes) {
    size_t needed = matcher ? (size_t)saved_size(matcher->list.count, matcher->list.offsets[matcher->list.count]) : 0;
    cleat_status status = cleat_check_saving(matcher, needed, to, capacity, bytes);
    if (status == CLEAT_OK && to)
        write_matcher(matcher, to, needed);
    return status;
}

static cleat_status check_size_and_sum(const uint8_t *saved, size_t bytes) {
    uint64_t expected = saved_size(cleat_load_4(saved + COUNT_AT), cleat_load_4(saved + TOTAL_BYTES_AT));
    if (bytes != expected)
        return cleat_fail(CLEAT_ERROR_DATA, "it has %zu bytes, where its header says %llu", bytes,
                          (unsigned long long)expected);
    if (cleat_load_8(saved + bytes - CHECKSUM_BYTES) != XXH3_64bits(saved, bytes - CHECKSUM_BYTES))
        return cleat_fail(CLEAT_ERROR_DATA, "its checksum is wrong");
    return CLEAT_OK;
}

static cleat_status read_matcher(const uint8_t *saved, cleat_matcher **matcher) {
    uint32_t flags = cleat_load_4(saved + FLAGS_AT);
    uint32_t count = cleat_load_4(saved + COUNT_AT);
    uint32_t total_bytes = cleat_load_4(saved + TOTAL_BYTES_AT);
    if (flags & ~CLEAT_MATCH_IGNORE_CASE || total_bytes > CLEAT_WORD_LIST_MAX_BYTES || count > total_bytes)
        return cleat_fail(CLEAT_ERROR_DATA, "its header is impossible");
    cleat_status status = cleat_matcher_allocate(count, total_bytes, matcher);
    if (status != CLEAT_OK)
        return status;

    cleat_word_list *list = &(*matcher)->list;
    const uint8_t *ends = saved + HEADER_BYTES;
    const uint8_t *order = ends + (size_t)count * FIELD_BYTES;
    bool ascend = true;
    for (size_t i = 0; i < count; i++) {
        list->offsets[i + 1] = cleat_load_4(ends + i * FIELD_BYTES);
        ascend &= list->offsets[i + 1] > list->offsets[i];
        (*matcher)->order[i] = cleat_load_4(order + i * FIELD_BYTES);
    }
    if (!ascend || list->offsets[count] != total_bytes)
        return cleat_fail(CLEAT_ERROR_DATA, "the lengths of its words are impossible");
    memcpy(list->bytes, order + (size_t)count * FIELD_BYTES, total_bytes);
    return cleat_matcher_build(*matcher, flags & CLEAT_MATCH_IGNORE_CASE, true);
}

cleat_status cleat_matcher_load(const void *saved, size_t bytes, cleat_matcher **matcher) {
    if (!matcher)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the place for the matcher is NULL");
    *matcher = NULL;
    if (!saved && bytes)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "saved is NULL, with %zu bytes", bytes);
    if (bytes < MAGIC_BYTES || memcmp(saved, CLEAT_MATCHER_MAGIC, MAGIC_BYTES) != 0)
        return cleat_fail(CLEAT_ERROR_DATA, "this is not a saved matcher");
    if (bytes < HEADER_BYTES)
        return cleat_fail(CLEAT_ERROR_DATA, "the saved matcher is damaged: it ends within its header");
    uint32_t version = cleat_load_4((const uint8_t *)saved + VERSION_AT);
    if (version != VERSION)
        return cleat_fail(CLEAT_ERROR_DATA,
                          "the saved matcher is of version %u: it is damaged, or needs a later Cleat than %s", version,
                          CLEAT_VERSION);
    cleat_matcher *made = NULL;
    cleat_status status = check_size_and_sum(saved, bytes);
    if (status == CLEAT_OK)
        status = read_matcher(saved, &made);
    if (status == CLEAT_OK)
        *matcher = made;
    else
        cleat_matcher_close(made);
    if (status == CLEAT_ERROR_DATA)
        return cleat_fail(status, "the saved matcher is damaged: %s", cleat_last_error());
    return status;
}
