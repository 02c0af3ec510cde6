#include "runtime/cache_entry.h"

#include <stdint.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/memory.h"

static const unsigned char MAGIC[8] = {'C', 'L', 'E', 'A', 'T', 'P', 'R', 'G'};

enum { VERSION_AT = 8, KEY_AT = 16, BINARY_BYTES_AT = 32, NOTES_BYTES_AT = 40, HEADER_BYTES = 48, CHECKSUM_BYTES = 8 };

static uint64_t load_number(const unsigned char *from) {
    uint64_t number = 0;
    for (int i = 0; i < 8; i++)
        number |= (uint64_t)from[i] << 8 * i;
    return number;
}

static void store_number(unsigned char *to, uint64_t number) {
    for (int i = 0; i < 8; i++)
        to[i] = (unsigned char)(number >> 8 * i);
}

cleat_cache_key cleat_cache_key_of(const char *const *parts, size_t count) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset_withSeed(&state, CLEAT_CACHE_VERSION);
    for (size_t i = 0; i < count; i++)
        XXH3_128bits_update(&state, parts[i], strlen(parts[i]) + 1);
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    cleat_cache_key key;
    store_number(key.bytes, hash.low64);
    store_number(key.bytes + 8, hash.high64);
    return key;
}

bool cleat_cache_entry_parse(const unsigned char *file, size_t bytes, cleat_cache_entry *entry) {
    if (bytes < HEADER_BYTES + CHECKSUM_BYTES || memcmp(file, MAGIC, sizeof MAGIC) != 0 ||
        load_number(file + VERSION_AT) != CLEAT_CACHE_VERSION)
        return false;
    size_t body_bytes = bytes - HEADER_BYTES - CHECKSUM_BYTES;
    uint64_t binary_bytes = load_number(file + BINARY_BYTES_AT);
    if (binary_bytes == 0 || binary_bytes > body_bytes ||
        load_number(file + NOTES_BYTES_AT) != body_bytes - binary_bytes)
        return false;
    if (load_number(file + bytes - CHECKSUM_BYTES) != XXH3_64bits(file, bytes - CHECKSUM_BYTES))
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
    store_number(file + VERSION_AT, CLEAT_CACHE_VERSION);
    memcpy(file + KEY_AT, entry->key.bytes, sizeof entry->key.bytes);
    store_number(file + BINARY_BYTES_AT, entry->binary_bytes);
    store_number(file + NOTES_BYTES_AT, entry->notes_bytes);
    memcpy(file + HEADER_BYTES, entry->binary, entry->binary_bytes);
    if (entry->notes_bytes)
        memcpy(file + HEADER_BYTES + entry->binary_bytes, entry->notes, entry->notes_bytes);
    store_number(file + checked_bytes, XXH3_64bits(file, checked_bytes));
    return file;
}
