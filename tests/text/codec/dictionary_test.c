/* Making, saving and loading dictionaries, and the tables that are built from them. */
#include "harness.h"
#include "text/codec/host/parse.h"

/* The code of the longest token that starts the bytes, by binary search in the order that the format promises. */
static uint32_t longest_token(const cleat_pack_dictionary *dictionary, const uint8_t *bytes, size_t count) {
    uint32_t code = bytes[0];
    for (size_t length = 1; length < count; length++) {
        uint32_t wanted = code << 8 | bytes[length], low = 256;
        for (uint32_t high = dictionary->count; low < high;) {
            uint32_t middle = (low + high) / 2;
            if (((uint32_t)dictionary->parents[middle] << 8 | dictionary->labels[middle]) < wanted)
                low = middle + 1;
            else
                high = middle;
        }
        if (low == dictionary->count || dictionary->parents[low] != code || dictionary->labels[low] != bytes[length])
            break;
        code = low;
    }
    return code;
}

static bool has_token(const cleat_pack_dictionary *dictionary, const char *token) {
    return dictionary->lengths[longest_token(dictionary, (const uint8_t *)token, strlen(token))] == strlen(token);
}

static void assert_parses_greedily(cleat_pack_dictionary *dictionary, blob text) {
    const cleat_parser *parser;
    assert_ok(cleat_parser_of(dictionary, &parser));
    assert_true(parser->slots < 4 * dictionary->count + 512);
    for (size_t start = 0, bytes = CLEAT_STRIP_BYTES; start < 16 * CLEAT_STRIP_BYTES; start += CLEAT_STRIP_BYTES) {
        uint16_t codes[CLEAT_STRIP_BYTES];
        size_t count = cleat_parse_strip(parser, text.at + start, bytes, codes), at = 0;
        for (size_t i = 0; i < count; at += dictionary->lengths[codes[i++]]) {
            size_t left = CLEAT_STRAND_BYTES - at % CLEAT_STRAND_BYTES;
            assert_int_equal(codes[i],
                             longest_token(dictionary, text.at + start + at, left < bytes - at ? left : bytes - at));
        }
        assert_int_equal(at, bytes);
        bytes = bytes == CLEAT_STRIP_BYTES ? start / 17 + 1 : CLEAT_STRIP_BYTES;
    }
    cleat_pack_dictionary_close(dictionary);
}

TEST(the_parser_takes_the_longest_token_for_tries_of_every_shape) {
    for (content kind = PROSE; kind < CONTENTS; kind++) {
        blob text = make(kind, 300000, kind);
        assert_parses_greedily(trained_on(text, 16), text);
        for (size_t length = 2; length <= 16; length = length * 5 / 3)
            assert_parses_greedily(dictionary_of_pieces((blob){text.at, 18000 * length}, length), text);
        free(text.at);
    }
}

TEST(given_words_come_with_their_prefixes_and_are_cut_every_16_bytes) {
    cleat_pack_dictionary *words =
        dictionary_of((const char *[]){"cart", "", "car", "x", "cart", "internationalisation", NULL});
    assert_int_equal(cleat_pack_dictionary_count(words), 256 + 3 + 15 + 3);
    assert_true(has_token(words, "ca") && has_token(words, "cart") && !has_token(words, "art"));
    assert_true(has_token(words, "internationalisa") && has_token(words, "tion"));
    cleat_pack_dictionary_close(words);
    words = dictionary_of((const char *[]){NULL});
    assert_int_equal(cleat_pack_dictionary_count(words), 256);
    cleat_pack_dictionary_close(words);
}

TEST(of_too_many_words_the_commonest_prefixes_stay) {
    blob text = make(NOISE, 16 * 20000, 1);
    append(&text, "zzz, twice over!zzz, twice over!", 32);
    cleat_pack_dictionary *words = dictionary_of_pieces(text, 16);
    assert_int_equal(cleat_pack_dictionary_count(words), 65536);
    assert_true(has_token(words, "zzz, twice over!"));
    blob saved = saved_dictionary(words);
    assert_true(saved.bytes <= 81 * 1024);
    free(saved.at);

    /* Of those in turn, training keeps what the sample uses. */
    blob sample = make(PROSE, BLOCK, 1);
    memcpy(sample.at, "zzz, twice over!", 16);
    cleat_pack_dictionary *extended;
    assert_ok(cleat_pack_dictionary_train(NULL, words, sample.at, sample.bytes, 16, &extended));
    assert_true(has_token(extended, "zzz, twice over!"));
    assert_in_range(cleat_pack_dictionary_count(extended), 1000, 10000);
    cleat_pack_dictionary_close(extended);
    cleat_pack_dictionary_close(words);
    free(sample.at);
    free(text.at);
}

TEST(extending_keeps_tokens_that_the_sample_never_uses) {
    blob sample = make(PROSE, 300000, 1), noise = make(NOISE, 8 * 4000, 2);
    for (size_t i = 0; i < 3; i++) {
        cleat_pack_dictionary *base = dictionary_of_pieces((blob){noise.at, i == 2 ? noise.bytes : 8 * 290}, 8),
                              *extended;
        assert_ok(cleat_pack_dictionary_train(NULL, base, sample.at, sample.bytes, i ? 16 : 12, &extended));
        assert_in_range(extended->count, base->count + 1000, i ? 65536 : 4096);
        for (size_t at = 0; at < 8 * 290; at += 8)
            assert_int_equal(extended->lengths[longest_token(extended, noise.at + at, 8)], 8);
        cleat_pack_dictionary_close(base);
        cleat_pack_dictionary_close(extended);
    }
    free(sample.at);
    free(noise.at);
}

TEST(tiny_samples_train) {
    for (size_t bytes = 0; bytes < 40; bytes++) {
        blob sample = make(ZEROS, bytes, 0);
        cleat_pack_dictionary *dictionary = trained_on(sample, 16);
        assert_in_range(cleat_pack_dictionary_count(dictionary), 256, 256 + 15);
        cleat_pack_dictionary_close(dictionary);
        free(sample.at);
    }
}

TEST(a_saved_dictionary_loads_unless_it_is_damaged) {
    blob sample = make(PROSE, 3000, 1);
    cleat_pack_dictionary *trained = trained_on(sample, 16), *loaded;
    blob saved = saved_dictionary(trained);
    assert_memory_equal(saved.at, CLEAT_PACK_DICTIONARY_MAGIC, 7);
    assert_ok(cleat_pack_dictionary_load(saved.at, saved.bytes, &loaded));
    assert_int_equal(cleat_pack_dictionary_id(loaded), cleat_pack_dictionary_id(trained));
    assert_memory_equal(loaded->parents, trained->parents, 2 * trained->count);
    cleat_pack_dictionary_close(loaded);
    for (size_t bit = 0; bit < 8 * saved.bytes; bit++) {
        saved.at[bit / 8] ^= (uint8_t)(1u << bit % 8);
        assert_fails(cleat_pack_dictionary_load(saved.at, saved.bytes, &loaded), CLEAT_ERROR_DATA, "damaged");
        saved.at[bit / 8] ^= (uint8_t)(1u << bit % 8);
        assert_fails(cleat_pack_dictionary_load(saved.at, bit / 8, &loaded), CLEAT_ERROR_DATA, "cut short");
        assert_null(loaded);
    }
    append(&saved, "\n", 1);
    assert_fails(cleat_pack_dictionary_load(saved.at, saved.bytes, &loaded), CLEAT_ERROR_DATA, "follow its end");
    cleat_pack_dictionary_close(trained);
    free(saved.at);
    free(sample.at);
}

/* Parses a dictionary with these tokens after the single bytes. */
static cleat_status parse_tokens(const uint32_t *parents, const char *labels) {
    uint8_t stored[128] = {0};
    uint32_t added = (uint32_t)strlen(labels);
    cleat_store_4(stored, 256 + added);
    for (uint32_t i = 0; i < added; i++) {
        stored[4 + i] = (uint8_t)labels[i];
        stored[4 + added + (i + parents[i]) / 8] |= (uint8_t)(1u << (i + parents[i]) % 8);
    }
    cleat_pack_dictionary *dictionary;
    cleat_status status = cleat_pack_dictionary_parse(stored, cleat_stored_bytes(256 + added), &dictionary);
    cleat_pack_dictionary_close(dictionary);
    return status;
}

TEST(impossible_tries_are_refused) {
    static const uint32_t CHAIN[] = {0, 256, 257, 258, 259, 260, 261, 262, 263, 264, 265, 266, 267, 268, 269, 270};
    assert_ok(parse_tokens(CHAIN, "fifteen-in-all."));
    assert_fails(parse_tokens(CHAIN, "sixteen-in-all.."), CLEAT_ERROR_DATA, "impossible");
    assert_ok(parse_tokens((uint32_t[]){7, 7}, "ab"));
    assert_fails(parse_tokens((uint32_t[]){7, 7}, "aa"), CLEAT_ERROR_DATA, "impossible");
    assert_fails(parse_tokens((uint32_t[]){7, 7}, "ba"), CLEAT_ERROR_DATA, "impossible");
    assert_fails(parse_tokens((uint32_t[]){7, 257}, "ab"), CLEAT_ERROR_DATA, "impossible");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_parser_takes_the_longest_token_for_tries_of_every_shape),
        cmocka_unit_test(given_words_come_with_their_prefixes_and_are_cut_every_16_bytes),
        cmocka_unit_test(of_too_many_words_the_commonest_prefixes_stay),
        cmocka_unit_test(extending_keeps_tokens_that_the_sample_never_uses),
        cmocka_unit_test(tiny_samples_train),
        cmocka_unit_test(a_saved_dictionary_loads_unless_it_is_damaged),
        cmocka_unit_test(impossible_tries_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
