#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "harness.h"
#include "support/keys.h"

enum { ROOM_BYTES = 256, MAGIC_BYTES = 8, CHECKSUM_BYTES = 8 };

static const char WORDS[] = "she|He|sea shell|caf\xc3\xa9|he|hers";
static const char TEXT[] = "USHERS sell a sea shell at the caf\xc3\xa9";

typedef struct saved {
    uint8_t bytes[ROOM_BYTES];
    size_t size;
} saved;

static saved save(const char *words, unsigned flags) {
    saved file;
    cleat_matcher *matcher = compile_words(words, flags);
    assert_ok(cleat_matcher_save(matcher, file.bytes, sizeof file.bytes, &file.size));
    cleat_matcher_close(matcher);
    return file;
}

/* From a block of exactly that size, so that a sanitizer sees a read past it. */
static cleat_status load(const saved *file, cleat_matcher **matcher) {
    uint8_t *copy = memcpy(malloc(file->size + !file->size), file->bytes, file->size);
    cleat_status status = cleat_matcher_load(copy, file->size, matcher);
    free(copy);
    return status;
}

static void assert_works_and_free(cleat_matcher *matcher) {
    query asked = {matcher, (const uint8_t *)TEXT, strlen(TEXT), CLEAT_MATCH_ALL, 0};
    match_list expected = naive_matches(asked);
    assert_matches(asked, &expected, 8, &(uint64_t){1});
    free(expected.matches);
    cleat_matcher_close(matcher);
}

TEST(a_matcher_loads_as_it_was_saved) {
    const char *const lists[] = {WORDS, "a", ""};
    for (size_t i = 0; i < 2 * COUNT_OF(lists); i++) {
        unsigned flags = i % 2 ? CLEAT_MATCH_IGNORE_CASE : 0;
        saved file = save(lists[i / 2], flags);
        cleat_matcher *matcher;
        assert_ok(load(&file, &matcher));
        assert_int_equal(cleat_matcher_flags(matcher), flags);

        saved again;
        assert_ok(cleat_matcher_save(matcher, NULL, 0, &again.size));
        assert_int_equal(again.size, file.size);
        assert_fails(cleat_matcher_save(matcher, again.bytes, file.size - 1, &again.size), CLEAT_ERROR_ARGUMENT,
                     "room");
        assert_ok(cleat_matcher_save(matcher, again.bytes, file.size, &again.size));
        assert_memory_equal(again.bytes, file.bytes, file.size);
        assert_works_and_free(matcher);
    }
}

TEST(version_1_still_loads) {
    saved file;
    FILE *sample = fopen(SAMPLES "/version-1.matcher", "rb");
    assert_non_null(sample);
    file.size = fread(file.bytes, 1, sizeof file.bytes, sample);
    (void)fclose(sample);

    cleat_matcher *matcher;
    assert_ok(load(&file, &matcher));
    size_t length;
    assert_memory_equal(cleat_string_table_at(cleat_matcher_words(matcher), 1, &length), "He", 2);
    uint64_t counts[6];
    assert_ok(cleat_match_count(NULL, matcher, TEXT, strlen(TEXT), CLEAT_MATCH_ALL, 0, NULL, counts));
    assert_memory_equal(counts, ((uint64_t[]){2, 3, 1, 1, 0, 1}), sizeof counts);
    cleat_matcher_close(matcher);
}

TEST(any_flipped_bit_or_other_size_is_refused) {
    const saved good = save(WORDS, 0);
    cleat_matcher *matcher;
    for (size_t bit = 0; bit < 8 * good.size; bit++) {
        saved file = good;
        file.bytes[bit / 8] ^= 1u << bit % 8;
        assert_fails(load(&file, &matcher), CLEAT_ERROR_DATA, bit / 8 < MAGIC_BYTES ? "not a saved" : "damaged");
        assert_null(matcher);
    }
    for (saved file = good; file.size--;)
        assert_fails(load(&file, &matcher), CLEAT_ERROR_DATA, file.size < MAGIC_BYTES ? "not a saved" : "damaged");
    saved later = good;
    later.size++;
    assert_fails(load(&later, &matcher), CLEAT_ERROR_DATA, "damaged");
    later.bytes[MAGIC_BYTES] = 2;
    assert_fails(load(&later, &matcher), CLEAT_ERROR_DATA, "version 2");
    assert_fails(cleat_matcher_load(NULL, 1, &matcher), CLEAT_ERROR_ARGUMENT, "NULL");
}

TEST(damage_under_a_right_checksum_is_refused_or_harmless) {
    uint64_t seed = 1;
    size_t refused = 0;
    for (size_t round = 0; round < 4000; round++) {
        saved file = save(WORDS, round % 2 ? CLEAT_MATCH_IGNORE_CASE : 0);
        size_t checked = file.size - CHECKSUM_BYTES;
        for (size_t i = 0; i <= round % 3; i++)
            file.bytes[next_random(&seed) % checked] = (uint8_t)(next_random(&seed) % (round % 5 ? 8 : 256));
        uint64_t checksum = XXH3_64bits(file.bytes, checked);
        for (size_t i = 0; i < CHECKSUM_BYTES; i++)
            file.bytes[checked + i] = (uint8_t)(checksum >> 8 * i);
        cleat_matcher *matcher;
        if (load(&file, &matcher) == CLEAT_OK)
            assert_works_and_free(matcher);
        else
            refused++;
    }
    assert_in_range(refused, 1000, 3900);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_matcher_loads_as_it_was_saved),
        cmocka_unit_test(version_1_still_loads),
        cmocka_unit_test(any_flipped_bit_or_other_size_is_refused),
        cmocka_unit_test(damage_under_a_right_checksum_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
