/* Entries of the program cache. One is accepted only if it is just what would be written for its contents. */
#include "fuzz.h"
#include "runtime/programs/cache_entry.h"

static blob formatted(const cleat_cache_entry *entry) {
    blob file;
    file.at = cleat_cache_entry_format(entry, &file.bytes);
    assert_non_null(file.at);
    return file;
}

static bool parses(blob file) {
    cleat_cache_entry entry;
    if (!cleat_cache_entry_parse(file.at, file.bytes, &entry))
        return false;
    blob again = formatted(&entry);
    assert_same(again, file);
    free(again.at);
    return true;
}

/* The input is the contents, and its first byte tells where they are cut and which bit is then flipped. */
static void assert_damage_shows(blob contents) {
    size_t cut = 1 + contents.at[0] % contents.bytes;
    blob file = formatted(&(cleat_cache_entry){
        .binary = contents.at, .binary_bytes = cut, .notes = contents.at + cut, .notes_bytes = contents.bytes - cut});
    assert_true(parses(file));
    assert_false(parses((blob){file.at, file.bytes - cut}));
    file.at[contents.at[0] % file.bytes] ^= (uint8_t)(1u << contents.bytes % 8);
    assert_false(parses(file));
    free(file.at);
}

void fuzz(blob file) {
    if (file.bytes)
        assert_damage_shows(file);
    (void)parses(file);
    forge_hash(file);
    (void)parses(file);
}
