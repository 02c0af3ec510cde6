/* Saved pack dictionaries, as they are and with the checksum made valid. One that loads must pack without loss. */
#include "records.h"

/* Text that the dictionary suits, since the file's own bytes are taken as codes. */
static void assert_packs_with(const cleat_pack_dictionary *dictionary, blob file) {
    blob text = copy_of(NULL, 0);
    for (uint32_t code = 256; code < dictionary->count; code += 1 + dictionary->count / 512)
        append_tokens(&text, dictionary, (blob){(uint8_t[]){(uint8_t)code, (uint8_t)(code >> 8)}, 2});
    append_tokens(&text, dictionary, (blob){file.at, file.bytes < 256 ? file.bytes : 256});
    unsigned flags = file.bytes / 4 % 3;
    blob packed = pack_by(WHOLE, dictionary, flags, text);
    assert_unpacks(flags == CLEAT_PACK_SHARED ? dictionary : NULL, packed, text);
    free(packed.at);
    free(text.at);
}

static bool loads(blob file) {
    cleat_pack_dictionary *dictionary;
    cleat_status status = cleat_pack_dictionary_load(file.at, file.bytes, &dictionary);
    if (status != CLEAT_OK) {
        assert_fails(status, CLEAT_ERROR_DATA, "saved dictionary");
        assert_null(dictionary);
        return false;
    }
    blob saved = saved_dictionary(dictionary);
    assert_same(saved, file);
    assert_packs_with(dictionary, file);
    free(saved.at);
    cleat_pack_dictionary_close(dictionary);
    return true;
}

void fuzz(blob file) {
    if (loads(file) || !has_record(file, CLEAT_HEADER_BYTES))
        return;
    forge_record(file, CLEAT_HEADER_BYTES, 0);
    (void)loads(file);
}
