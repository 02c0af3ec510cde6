#include "runtime/programs/cache_entry.h"

#include <stdint.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/bytes.h"
#include "base/memory.h"

static const unsigned char MAGIC[8] = {'C', 'L', 'E', 'A', 'T', 'P', 'R', 'G'};

enum { VERSION_AT = 8, KEY_AT = 16, BINARY_BYTES_AT = 32, NOTES_BYTES_AT = 40, HEADER_BYTES = 48, CHECKSUM_BYTES = 8 };

cleat_cache_key cleat_cache_key_of(const char *const *parts, size_t count) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset_withSeed(&state, CLEAT_CACHE_VERSION);
    for (size_t i = 0; i < count; i++)
        XXH3_128bits_update(&state, parts[i], strlen(parts[i]) + 1);
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    cleat_cache_key key;
    cleat_store_8(key.bytes, hash.low64);
    cleat_store_8(key.bytes + 8, hash.high64);
    return key;
}

bool cleat_cache_entry_parse(const unsigned char *file, size_t bytes, cleat_cache_entry *entry) {
    if (bytes < HEADER_BYTES + CHECKSUM_BYTES || memcmp(file, MAGIC, sizeof MAGIC) != 0 ||
        cleat_load_8(file + VERSION_AT) != CLEAT_CACHE_VERSION)
        return false;
    size_t body_bytes = bytes - HEADER_BYTES - CHECKSUM_BYTES;
    uint64_t binary_bytes = cleat_load_8(file + BINARY_BYTES_AT);
    if (binary_bytes == 0 || binary_bytes > body_bytes ||
        cleat_load_8(file + NOTES_BYTES_AT) != body_bytes - binary_bytes)
        return false;
    if (cleat_load_8(file + bytes - CHECKSUM_BYTES) != XXH3_64bits(file, bytes - CHECKSUM_BYTES))
        return false;

    memcpy(entry->key.bytes, file + KEY_AT, sizeof entry->key.bytes);
    entry->binary = file + HEADER_BYTES;
    entry->binary_bytes = (size_t)binary_bytes;
    entry->notes = entry->binary + binary_bytes;
    entry->notes_bytes = body_bytes - entry->binary_bytes;
    return true;
}

unsigned char *cleat_cache_entry_format(const cleat_cache_entry *entry, size_t *bytes) {
    size_t checked_bytes = HEADER_BYTES + entry->binary_bytes + entry->notes_bytes;
    *bytes = checked_bytes + CHECKSUM_BYTES;
    unsigned char *file = cleat_allocate(*bytes);
    if (!file)
        return NULL;
    memcpy(file, MAGIC, sizeof MAGIC);
    cleat_store_8(file + VERSION_AT, CLEAT_CACHE_VERSION);
    memcpy(file + KEY_AT, entry->key.bytes, sizeof entry->key.bytes);
    cleat_store_8(file + BINARY_BYTES_AT, entry->binary_bytes);
    cleat_store_8(file + NOTES_BYTES_AT, entry->notes_bytes);
    memcpy(file + HEADER_BYTES, entry->binary, entry->binary_bytes);
    if (entry->notes_bytes)
        memcpy(file + HEADER_BYTES + entry->binary_bytes, entry->notes, entry->notes_bytes);
    cleat_store_8(file + checked_bytes, XXH3_64bits(file, checked_bytes));
    return file;
}
