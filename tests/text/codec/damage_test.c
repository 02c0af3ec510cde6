/* Damaged data is an error that names the damage, by every way of reading it, and never other bytes. */
#include <stdio.h>

#include "harness.h"
#include "text/codec/dictionary.h"

enum { MOST_RECORDS = 32 };

/* Zeros with a few marks that tell the blocks apart, so that blocks are small and of equal size. */
typedef struct specimen {
    blob data, packed;
    size_t count, starts[MOST_RECORDS + 1]; /* of its headers and records */
} specimen;

static cleat_pack_dictionary *zeros;

static specimen specimen_of(size_t bytes, unsigned flags, uint8_t first_mark) {
    specimen made = {.data = make(ZEROS, bytes, 0)};
    for (size_t at = 0; at < bytes; at += BLOCK)
        made.data.at[at] = (uint8_t)(first_mark + at / BLOCK);
    set_frame_blocks(2);
    made.packed = pack_by(WHOLE, zeros, flags, made.data);
    set_frame_blocks(0);
    for (size_t at = 0; at < made.packed.bytes; made.starts[++made.count] = at) {
        const uint8_t *record = made.packed.at + at;
        at += memcmp(record, CLEAT_PACKED_MAGIC, 7) ? cleat_record_bytes(cleat_head_load(record)) : CLEAT_HEADER_BYTES;
    }
    return made;
}

/* The parts of a specimen of two blocks and a little. */
enum { HEADER, DICTIONARY, BLOCK_0, BLOCK_1, INDEX, MORE, HEADER_2, DICTIONARY_2, BLOCK_2, END, PARTS };
enum { SPECIMEN_BYTES = 2 * BLOCK + 300 };

static void discard(specimen old) {
    free(old.data.at);
    free(old.packed.at);
}

static void assert_refused_by(way how, const cleat_pack_dictionary *shared, blob packed, blob data, const char *words) {
    blob back;
    assert_fails(unpack_by(how, shared, packed, &back), CLEAT_ERROR_DATA, words);
    assert_true(back.bytes <= data.bytes);
    assert_same(back, (blob){data.at, back.bytes});
    free(back.at);
}

static void assert_refused(const cleat_pack_dictionary *shared, blob packed, blob data, const char *words) {
    for (way how = WHOLE; how < WAYS; how++)
        assert_refused_by(how, shared, packed, data, words);
}

static bool is_near_a_border(const specimen *all, size_t at) {
    for (size_t i = 0; i <= all->count; i++)
        if (at + 4 >= all->starts[i] && at < all->starts[i] + 48)
            return true;
    return false;
}

TEST(any_flipped_bit_is_damage) {
    for (unsigned flags = 0; flags <= CLEAT_PACK_SHARED; flags++) {
        specimen all = specimen_of(flags ? 300 : SPECIMEN_BYTES, flags, 1);
        for (size_t bit = 0; bit < 8 * all.packed.bytes; bit++) {
            if (!is_near_a_border(&all, bit / 8) && bit % 499)
                continue;
            all.packed.at[bit / 8] ^= (uint8_t)(1u << bit % 8);
            assert_refused_by(bit % 2 ? WHOLE : STREAM, zeros, all.packed, all.data, "damaged");
            assert_refused_by(RANGES, zeros, all.packed, all.data, "damaged");
            all.packed.at[bit / 8] ^= (uint8_t)(1u << bit % 8);
        }
        discard(all);
    }
}

TEST(the_first_damaged_block_is_named_and_those_before_it_arrive) {
    blob data = make(PROSE, 20 * BLOCK, 1), packed = pack_by(WHOLE, NULL, 0, data), back;
    size_t at = CLEAT_HEADER_BYTES;
    for (size_t record = 0; record <= 13; record++)
        at += cleat_record_bytes(cleat_head_load(packed.at + at));
    packed.at[at + 1000] ^= 1;
    packed.at[at + 2 * BLOCK / 3] ^= 1;
    char words[64];
    (void)snprintf(words, sizeof words, "block 13, at byte %zu, is damaged", at);
    assert_refused(NULL, packed, data, words);
    assert_int_equal(unpack_by(STREAM, NULL, packed, &back), CLEAT_ERROR_DATA);
    assert_int_equal(back.bytes, 13 * BLOCK);
    free(back.at);
    free(packed.at);
    free(data.at);
}

TEST(any_truncation_is_named) {
    specimen all = specimen_of(SPECIMEN_BYTES, 0, 1);
    assert_int_equal(all.count, PARTS);
    for (size_t bytes = 0; bytes < all.packed.bytes; bytes++) {
        if (!is_near_a_border(&all, bytes) && bytes % 499)
            continue;
        blob start = {0};
        append(&start, all.packed.at, bytes);
        assert_refused(NULL, start, all.data, "cut short");
        free(start.at);
    }
    discard(all);
}

static void append_part(blob *to, const specimen *from, size_t part) {
    append(to, from->packed.at + from->starts[part], from->starts[part + 1] - from->starts[part]);
}

static void assert_order_refused(const specimen *all, const size_t order[PARTS], const char *words) {
    blob packed = {0};
    for (size_t i = 0; i < PARTS; i++)
        append_part(&packed, all, order[i]);
    assert_refused(NULL, packed, all->data, words);
    free(packed.at);
}

TEST(reordered_blocks_and_frames_are_named) {
    specimen all = specimen_of(SPECIMEN_BYTES, 0, 1);
    assert_order_refused(
        &all, (size_t[]){HEADER, DICTIONARY, BLOCK_1, BLOCK_0, INDEX, MORE, HEADER_2, DICTIONARY_2, BLOCK_2, END},
        "out of order");
    assert_order_refused(
        &all, (size_t[]){HEADER, DICTIONARY, BLOCK_0, BLOCK_0, INDEX, MORE, HEADER_2, DICTIONARY_2, BLOCK_2, END},
        "out of order");
    assert_order_refused(
        &all, (size_t[]){HEADER_2, DICTIONARY_2, BLOCK_2, END, HEADER, DICTIONARY, BLOCK_0, BLOCK_1, INDEX, MORE},
        "out of order");
    discard(all);
}

TEST(any_missing_part_is_refused) {
    specimen all = specimen_of(SPECIMEN_BYTES, 0, 1);
    for (size_t missing = 0; missing < PARTS; missing++) {
        blob packed = {0};
        for (size_t part = 0; part < PARTS; part++)
            if (part != missing)
                append_part(&packed, &all, part);
        assert_refused(NULL, packed, all.data, "damaged");
        free(packed.at);
    }
    discard(all);
}

TEST(a_sound_block_of_another_file_is_refused) {
    specimen all = specimen_of(SPECIMEN_BYTES, 0, 1), other = specimen_of(SPECIMEN_BYTES, 0, 9);
    blob packed = {0};
    for (size_t part = 0; part < PARTS; part++)
        append_part(&packed, part == BLOCK_1 ? &other : &all, part);
    assert_refused_by(WHOLE, NULL, packed, all.data, "index");
    assert_refused_by(RANGES, NULL, packed, all.data, "index");
    free(packed.at);
    discard(all);
    discard(other);
}

TEST(a_wrong_dictionary_a_newer_version_and_stray_bytes_are_named) {
    specimen all = specimen_of(SPECIMEN_BYTES, CLEAT_PACK_SHARED, 1);
    cleat_pack_dictionary *wrong = dictionary_of((const char *[]){"wrong", NULL});
    char words[64];
    (void)snprintf(words, sizeof words, "needs the shared dictionary %08x", cleat_pack_dictionary_id(zeros));
    assert_refused(NULL, all.packed, all.data, words);
    assert_refused(wrong, all.packed, all.data, "wrong dictionary");
    for (size_t header = HEADER; header <= HEADER_2; header += HEADER_2) {
        all.packed.at[all.starts[header] + 7] = 2;
        assert_refused(zeros, all.packed, all.data, "version 2: it needs a newer Cleat");
        all.packed.at[all.starts[header] + 7] = 1;
    }
    assert_refused(zeros, all.data, all.data, "this is not packed data");
    append(&all.packed, "\n", 1);
    assert_refused(zeros, all.packed, all.data, "damaged");
    cleat_pack_dictionary_close(wrong);
    discard(all);
}

/* Whatever else has changed, gives each record that is still whole its right checksum, and the index its heads. */
static void forge_checksums(const specimen *all, bool mends_index) {
    uint8_t *packed = all->packed.at;
    cleat_pack_dictionary *dictionary = NULL;
    for (size_t part = DICTIONARY; part < all->count; part++) {
        uint8_t *record = packed + all->starts[part];
        cleat_head head = cleat_head_load(record);
        if (part == HEADER_2 || cleat_record_bytes(head) > all->packed.bytes - all->starts[part])
            continue;
        if (head.kind == CLEAT_RECORD_DICTIONARY) {
            cleat_pack_dictionary_close(dictionary);
            (void)cleat_pack_dictionary_parse(record + CLEAT_HEAD_BYTES, head.size, &dictionary);
        }
        for (size_t listed = DICTIONARY; mends_index && part == INDEX && listed < INDEX; listed++)
            memcpy(record + listed * CLEAT_HEAD_BYTES, packed + all->starts[listed], CLEAT_HEAD_BYTES);
        cleat_record_seal(record, head.kind, head.number, head.size, cleat_pack_dictionary_id(dictionary));
    }
    cleat_pack_dictionary_close(dictionary);
}

TEST(forged_checksums_lead_nowhere_out_of_bounds) {
    specimen all = specimen_of(SPECIMEN_BYTES, 0, 1);
    blob original = {0};
    append(&original, all.packed.at, all.packed.bytes);
    uint64_t seed = 1;
    size_t accepted = 0;
    for (size_t round = 0; round < 2000; round++) {
        memcpy(all.packed.at, original.at, original.bytes);
        for (size_t edits = 1 + round % 3; edits; edits--) {
            uint64_t draw = next_random(&seed);
            size_t at = (all.starts[1 + draw % (PARTS - 1)] + (draw >> 8) % 64) % original.bytes;
            all.packed.at[at] = (uint8_t)(draw >> 32 & 1 ? draw >> 40 : all.packed.at[at] + (draw >> 40) % 9 - 4);
        }
        forge_checksums(&all, round % 4);
        blob whole, ranges;
        cleat_status status = unpack_by(WHOLE, NULL, all.packed, &whole);
        assert_true(status == CLEAT_OK || status == CLEAT_ERROR_DATA);
        assert_int_equal(unpack_by(RANGES, NULL, all.packed, &ranges), status);
        if (status == CLEAT_OK)
            assert_same(ranges, whole);
        accepted += status == CLEAT_OK;
        free(whole.at);
        free(ranges.at);
    }
    assert_in_range(accepted, 20, 1000);
    free(original.at);
    discard(all);
}

TEST(any_codes_stay_within_their_block) {
    blob sample = make(PROSE, BLOCK, 1);
    for (unsigned bits = 12; bits <= 16; bits += 4) {
        cleat_pack_dictionary *shared = prose_dictionary(bits);
        for (size_t bytes = 100; bytes <= BLOCK; bytes += bytes / 3) {
            blob packed = pack_by(WHOLE, shared, CLEAT_PACK_SHARED, (blob){sample.at, bytes});
            uint8_t *block = packed.at + CLEAT_HEADER_BYTES + CLEAT_HEAD_BYTES;
            cleat_head head = cleat_head_load(block);
            /* The longest token, and then a code that a wide dictionary does not have. */
            for (uint32_t code = shared->count - 1; code <= shared->count; code++) {
                for (size_t at = 0; at < cleat_payload_bytes(head); at++)
                    block[CLEAT_HEAD_BYTES + at] = (uint8_t)(bits == 12 ? 0xFF : code >> at % 2 * 8);
                cleat_record_seal(block, head.kind, 0, head.size, shared->id);
                assert_refused(shared, packed, sample, "block 0");
            }
            free(packed.at);
        }
        cleat_pack_dictionary_close(shared);
    }
    free(sample.at);
}

int main(void) {
    cleat_string_table *run;
    assert_ok(cleat_string_table_create((const char *[]){(char[16]){0}}, (size_t[]){16}, 1, &run));
    assert_ok(cleat_pack_dictionary_create(run, &zeros));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_flipped_bit_is_damage),
        cmocka_unit_test(the_first_damaged_block_is_named_and_those_before_it_arrive),
        cmocka_unit_test(any_truncation_is_named),
        cmocka_unit_test(reordered_blocks_and_frames_are_named),
        cmocka_unit_test(any_missing_part_is_refused),
        cmocka_unit_test(a_sound_block_of_another_file_is_refused),
        cmocka_unit_test(a_wrong_dictionary_a_newer_version_and_stray_bytes_are_named),
        cmocka_unit_test(forged_checksums_lead_nowhere_out_of_bounds),
        cmocka_unit_test(any_codes_stay_within_their_block),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_pack_dictionary_close(zeros);
    cleat_string_table_close(run);
    return failures;
}
