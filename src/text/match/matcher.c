#include "text/match/matcher.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

cleat_status cleat_matcher_allocate(size_t count, size_t total_bytes, cleat_matcher **matcher) {
    *matcher = cleat_allocate_zeroed(1, sizeof **matcher);
    if (!*matcher || !((*matcher)->order = cleat_allocate(count * sizeof(uint32_t))))
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a matcher of %zu words", count);
    return cleat_word_list_init(&(*matcher)->list, count, total_bytes);
}

static cleat_status build_dictionary(cleat_matcher *matcher, bool folds, bool has_order) {
    cleat_word_list list = matcher->list;
    uint8_t *folded = NULL;
    size_t bytes = list.offsets[list.count] + sizeof(uint64_t);
    if (folds) {
        if (!(folded = cleat_allocate_bulk(bytes)))
            return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory to fold %u words", list.count);
        for (size_t i = 0; i < bytes; i++)
            folded[i] = cleat_fold(list.bytes[i]);
        list.bytes = folded;
    }
    cleat_status status = has_order ? CLEAT_OK : cleat_word_list_sort(&list, matcher->order);
    if (status == CLEAT_OK)
        status = cleat_dictionary_init(&matcher->dictionary, &list, matcher->order, folds);
    cleat_free_bulk(folded, bytes);
    return status;
}

cleat_status cleat_matcher_build(cleat_matcher *matcher, bool folds, bool has_order) {
    const cleat_word_list *list = &matcher->list;
    cleat_string_column column = {list->bytes, list->offsets[list->count], list->offsets, CLEAT_I32, list->count};
    cleat_status status = cleat_string_table_wrap(&column, &matcher->table);
    if (status == CLEAT_OK)
        status = build_dictionary(matcher, folds, has_order);
    if (status == CLEAT_OK)
        status =
            cleat_scanner_create(&matcher->dictionary, cleat_scanner_plan_for(&matcher->dictionary), &matcher->scanner);
    return status;
}

static cleat_status copy_words(const cleat_string_table *words, cleat_matcher **matcher) {
    size_t count = cleat_string_table_count(words);
    size_t length;
    const char *first = cleat_string_table_at(words, 0, &length);
    const char *last = cleat_string_table_at(words, count - 1, &length);
    size_t total_bytes = count ? (size_t)(last - first) + length : 0;
    if (total_bytes > CLEAT_WORD_LIST_MAX_BYTES || count > CLEAT_WORD_LIST_MAX_BYTES)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%zu words of %zu bytes in all are more than a matcher holds, 1 GiB",
                          count, total_bytes);
    cleat_status status = cleat_matcher_allocate(count, total_bytes, matcher);
    if (status != CLEAT_OK || count == 0)
        return status;
    cleat_word_list *list = &(*matcher)->list;
    for (size_t i = 0; i < count; i++) {
        cleat_string_table_at(words, i, &length);
        if (length == 0)
            return cleat_fail(CLEAT_ERROR_ARGUMENT, "the word at index %zu is empty, and would match everywhere", i);
        list->offsets[i + 1] = list->offsets[i] + (uint32_t)length;
    }
    memcpy(list->bytes, first, total_bytes);
    return CLEAT_OK;
}

cleat_status cleat_matcher_compile(const cleat_string_table *words, unsigned flags, cleat_matcher **matcher) {
    if (!matcher)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the place for the matcher is NULL");
    *matcher = NULL;
    if (!words)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "words is NULL");
    if (flags & ~CLEAT_MATCH_IGNORE_CASE)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "flags %#x are not for compiling, which takes CLEAT_MATCH_IGNORE_CASE",
                          flags & ~CLEAT_MATCH_IGNORE_CASE);
    cleat_matcher *made = NULL;
    cleat_status status = copy_words(words, &made);
    if (status == CLEAT_OK)
        status = cleat_matcher_build(made, flags & CLEAT_MATCH_IGNORE_CASE, false);
    if (status == CLEAT_OK)
        *matcher = made;
    else
        cleat_matcher_close(made);
    return status;
}

void cleat_matcher_close(cleat_matcher *matcher) {
    if (!matcher)
        return;
    cleat_scanner_free(matcher->scanner);
    cleat_dictionary_destroy(&matcher->dictionary);
    cleat_string_table_close(matcher->table);
    cleat_word_list_destroy(&matcher->list);
    free(matcher->order);
    free(matcher);
}

const cleat_string_table *cleat_matcher_words(const cleat_matcher *matcher) {
    return matcher ? matcher->table : NULL;
}

unsigned cleat_matcher_flags(const cleat_matcher *matcher) {
    return matcher && matcher->dictionary.folds ? CLEAT_MATCH_IGNORE_CASE : 0;
}

const cleat_dictionary *cleat_matcher_dictionary(const cleat_matcher *matcher) {
    return &matcher->dictionary;
}
