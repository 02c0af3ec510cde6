/* The kernels beside the host, at sizes about every border. Usage: test_codec_device_kernels MOST_BYTES [unaligned] */
#include "text/codec/dictionary.h"
#include "twin.h"

static cleat_engine *device;
static size_t most_bytes;
static bool is_brief, is_unaligned;
static cleat_pack_dictionary *dictionaries[2]; /* with codes of 12 bits, and of 16 */

/* Any byte may start unpacked output, even for the aligned kernels. */
static offsets offsets_for(size_t round) {
    return is_unaligned ? (offsets){1 + round % 15, 1 + round * 7 % 15} : (offsets){round % 2 * 16, round % 2 * 4};
}

/* Tokens of every length, with bytes that could be taken for a length, and enough others to make the codes wide. */
static cleat_pack_dictionary *dictionary_with(size_t prose_bytes) {
    blob words = {0};
    append_content(&words, ZEROS, 16, 0);
    append(&words, "\xFF\x80\x07\x10\xFF\xFF\xFF\xFF\x0F\x08\xFF\xFF\xFF\xFF\xFF\xFF", 16);
    append_content(&words, PROSE, prose_bytes, 1);
    cleat_string_table *table;
    cleat_pack_dictionary *dictionary;
    assert_ok(cleat_string_table_create((const char *[]){(char *)words.at}, &words.bytes, 1, &table));
    assert_ok(cleat_pack_dictionary_create(table, &dictionary));
    cleat_string_table_close(table);
    free(words.at);
    return dictionary;
}

/* Random tokens end to end, and now and then a stray byte. */
static blob tokens_of(const cleat_pack_dictionary *dictionary, size_t bytes, uint64_t seed) {
    blob text = make(ZEROS, bytes + CLEAT_TOKEN_BYTES, 0);
    for (size_t at = 0; at < bytes;) {
        size_t code = next_random(&seed) % dictionary->count;
        size_t length = dictionary->lengths[code];
        for (size_t i = length; i--; code = dictionary->parents[code])
            text.at[at + i] = dictionary->labels[code];
        at += length;
    }
    text.bytes = bytes;
    return text;
}

static void assert_size_works(const cleat_pack_dictionary *dictionary, size_t bytes) {
    blob data = tokens_of(dictionary, bytes, bytes);
    assert_packs_as_host(device, dictionary, CLEAT_PACK_SHARED, data, offsets_for(bytes / 2));
    free(data.at);
}

TEST(every_size_gives_the_hosts_bytes) {
    static const size_t SIZES[] = {1,    35,   513,   0,         2,     3,         15,
                                   16,   17,   31,    32,        511,   512,       1025,
                                   4099, 8192, 30001, BLOCK - 1, BLOCK, BLOCK + 1, 5 * BLOCK + 513};
    for (size_t i = 0; i < (is_brief ? 3 : COUNT_OF(SIZES)); i++)
        for (size_t wide = 0; wide <= !is_brief; wide++)
            assert_size_works(dictionaries[wide], SIZES[i]);
    if (is_brief && !is_unaligned)
        assert_size_works(dictionaries[1], 600);
}

TEST(tiles_of_the_longest_tokens_and_of_none_give_the_hosts_bytes) {
    for (content kind = is_brief ? NOISE : 0; kind < CONTENTS; kind++) {
        blob data = make(kind, most_bytes - kind, 2);
        assert_packs_as_host(device, dictionaries[0], 0, data, offsets_for(kind));
        if (kind == NOISE || !is_brief)
            assert_packs_as_host(device, NULL, 0, data, offsets_for(kind + 1));
        free(data.at);
    }
}

/* Each zero more saves a byte or so, which takes the payload across the size of the block. */
TEST(a_block_is_coded_only_if_that_is_shorter) {
    blob data = make(NOISE, 64, 3);
    size_t raw = 0, rounds = 0;
    for (size_t zeros = 20; zeros < 30; zeros += is_brief ? 9 : 1, rounds++) {
        memset(data.at, 0, zeros);
        assert_packs_as_host(device, dictionaries[0], CLEAT_PACK_SHARED, data, offsets_for(zeros));
        blob packed = pack_by(WHOLE, dictionaries[0], CLEAT_PACK_SHARED, data);
        raw += info_of(packed).raw_blocks;
        free(packed.at);
    }
    assert_in_range(raw, 1, rounds - 1);
    free(data.at);
}

TEST(joined_files_unpack_to_any_byte) {
    blob joined = {0};
    for (size_t bytes = 1; bytes < 300; bytes += is_brief ? 101 : 37) {
        blob data = bytes % 3 ? tokens_of(dictionaries[0], bytes, bytes) : make(NOISE, bytes, bytes);
        blob packed = pack_by(WHOLE, dictionaries[0], CLEAT_PACK_SHARED, data);
        append(&joined, packed.at, packed.bytes);
        free(packed.at);
        free(data.at);
    }
    assert_unpacks_as_host(device, dictionaries[0], joined, (offsets){offsets_for(0).from, 5});
    free(joined.at);
}

typedef enum forgery { LONGEST, UNUSED, SINGLE, RANDOM, FORGERIES } forgery;

TEST(any_codes_behind_a_right_checksum_stay_within_their_block) {
    const cleat_pack_dictionary *shared = dictionaries[!is_brief];
    blob data = tokens_of(shared, is_brief ? most_bytes : BLOCK, 4);
    blob packed = pack_by(WHOLE, shared, CLEAT_PACK_SHARED, data), back;
    uint8_t *block = packed.at + CLEAT_HEADER_BYTES + CLEAT_HEAD_BYTES;
    cleat_head head = cleat_head_load(block);
    uint64_t seed = 5;
    for (forgery kind = 0; kind < FORGERIES; kind++) {
        uint64_t code = kind == LONGEST ? shared->count - 1 : kind == UNUSED ? (1u << shared->code_bits) - 1 : 'e';
        for (size_t at = 0; at < cleat_payload_bytes(head); at++)
            block[CLEAT_HEAD_BYTES + at] =
                (uint8_t)(kind == RANDOM ? next_random(&seed)
                                         : (code << shared->code_bits | code) >> 8 * at % (2 * shared->code_bits));
        cleat_record_seal(block, head.kind, 0, head.size, shared->id);
        assert_fails(unpack_resident(device, shared, packed, offsets_for(kind), data.bytes, &back), CLEAT_ERROR_DATA,
                     "block 0, at byte 20, is damaged");
        free(back.at);
    }
    free(packed.at);
    free(data.at);
}

TEST(a_flipped_bit_anywhere_in_a_block_is_found) {
    blob data = tokens_of(dictionaries[0], 100, 6), packed = pack_by(WHOLE, dictionaries[0], CLEAT_PACK_SHARED, data);
    for (size_t at = CLEAT_HEADER_BYTES + CLEAT_HEAD_BYTES; at < packed.bytes - CLEAT_END_BYTES;
         at += is_brief ? 29 : 1) {
        packed.at[at] ^= (uint8_t)(1 << at % 8);
        assert_unpacks_as_host(device, dictionaries[0], packed, offsets_for(at));
        packed.at[at] ^= (uint8_t)(1 << at % 8);
    }
    free(packed.at);
    free(data.at);
}

int main(int argc, char **argv) {
    most_bytes = argc > 1 ? strtoul(argv[1], NULL, 10) : MIB;
    is_brief = most_bytes < BLOCK; /* for a simulator, which takes seconds to spell a wide dictionary */
    is_unaligned = argc > 2;
    device = open_device();
    dictionaries[0] = dictionary_with(is_brief ? 64 : 3000);
    dictionaries[1] = dictionary_with(is_brief ? 4500 : 70000);
    assert_int_equal(dictionaries[0]->code_bits, 12);
    assert_int_equal(dictionaries[1]->code_bits, 16);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_gives_the_hosts_bytes),
        cmocka_unit_test(tiles_of_the_longest_tokens_and_of_none_give_the_hosts_bytes),
        cmocka_unit_test(a_block_is_coded_only_if_that_is_shorter),
        cmocka_unit_test(joined_files_unpack_to_any_byte),
        cmocka_unit_test(any_codes_behind_a_right_checksum_stay_within_their_block),
        cmocka_unit_test(a_flipped_bit_anywhere_in_a_block_is_found),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_pack_dictionary_close(dictionaries[0]);
    cleat_pack_dictionary_close(dictionaries[1]);
    cleat_engine_close(device);
    return failures;
}
