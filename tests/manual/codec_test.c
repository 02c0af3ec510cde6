/* The snippets of docs/codec.md, word for word, with a check of what they claim. */
#include "text/codec/harness.h"

enum { ROOM_BYTES = 4 * BLOCK };

static uint8_t packed[ROOM_BYTES], back[ROOM_BYTES], saved[ROOM_BYTES];
static const size_t back_capacity = ROOM_BYTES, saved_capacity = ROOM_BYTES;
static blob prose;

TEST(text_packs_and_unpacks) {
    const uint8_t *text = prose.at;
    size_t bytes = prose.bytes;

    size_t capacity = cleat_pack_bound(NULL, 0, bytes), packed_bytes, back_bytes;
    cleat_pack(NULL, NULL, 0, text, bytes, packed, capacity, &packed_bytes);
    cleat_unpack(NULL, NULL, packed, packed_bytes, back, back_capacity, &back_bytes);

    assert_true(packed_bytes < bytes / 2);
    assert_same((blob){back, back_bytes}, prose);
}

TEST(small_inputs_share_a_dictionary) {
    const uint8_t *samples = prose.at, *message = prose.at + 2 * BLOCK;
    size_t sample_bytes = 2 * BLOCK, bytes = 500, capacity = ROOM_BYTES, saved_bytes, packed_bytes, back_bytes;

    cleat_pack_dictionary *shared;
    cleat_pack_dictionary_train(NULL, NULL, samples, sample_bytes, 16, &shared);
    cleat_pack_dictionary_save(shared, saved, saved_capacity, &saved_bytes);
    cleat_pack(NULL, shared, CLEAT_PACK_SHARED, message, bytes, packed, capacity, &packed_bytes);
    cleat_unpack(NULL, shared, packed, packed_bytes, back, back_capacity, &back_bytes);

    assert_true(packed_bytes < bytes * 2 / 3 && saved_bytes > packed_bytes);
    assert_same((blob){back, back_bytes}, (blob){prose.at + 2 * BLOCK, bytes});
    cleat_pack_dictionary_close(shared);
}

int main(void) {
    prose = make(PROSE, 3 * BLOCK, 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(text_packs_and_unpacks),
                                       cmocka_unit_test(small_inputs_share_a_dictionary)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
