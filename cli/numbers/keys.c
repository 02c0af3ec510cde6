#include "numbers/keys.h"

#include <string.h>
#include <strings.h>

#include "numbers/float_layout.h"

enum { BLOCK_KEYS = 1024 };

/* Each type, with the integer that carries its bits. */
#define EACH_TYPE(apply)                                                                                               \
    apply(CLEAT_I8, int8_t) apply(CLEAT_U8, uint8_t) apply(CLEAT_I16, int16_t) apply(CLEAT_U16, uint16_t)              \
        apply(CLEAT_I32, int32_t) apply(CLEAT_U32, uint32_t) apply(CLEAT_I64, int64_t) apply(CLEAT_U64, uint64_t)      \
            apply(CLEAT_F32, uint32_t) apply(CLEAT_F64, uint64_t)

uint64_t integer_limit(cleat_type type, bool negative) {
    uint64_t all_ones = UINT64_MAX >> (64 - 8 * cleat_type_size(type));
    if (is_signed_type(type))
        return all_ones / 2 + negative;
    return negative ? 0 : all_ones;
}

bool find_type(const char *name, cleat_type *type) {
    for (cleat_type candidate = CLEAT_I8; cleat_type_name(candidate); candidate++) {
        if (strcasecmp(name, cleat_type_name(candidate)) == 0) {
            *type = candidate;
            return true;
        }
    }
    return false;
}

size_t key_count(const key_array *keys) {
    return keys->data.size / cleat_type_size(keys->type);
}

void load_keys(const key_array *keys, size_t first, size_t count, uint64_t *restrict words) {
    const void *from = keys->data.bytes;
    switch (keys->type) {
#define LOAD(type, carrier)                                                                                            \
    case type:                                                                                                         \
        for (size_t i = 0; i < count; i++)                                                                             \
            words[i] = (uint64_t)((const carrier *)from)[first + i];                                                   \
        break;
        EACH_TYPE(LOAD)
    }
}

static void store_keys(key_array *keys, size_t first, size_t count, const uint64_t *restrict words) {
    void *to = keys->data.bytes;
    switch (keys->type) {
#define STORE(type, carrier)                                                                                           \
    case type:                                                                                                         \
        for (size_t i = 0; i < count; i++)                                                                             \
            ((carrier *)to)[first + i] = (carrier)words[i];                                                            \
        break;
        EACH_TYPE(STORE)
    }
}

void append_keys(key_array *keys, const uint64_t *words, size_t count) {
    size_t bytes = count * cleat_type_size(keys->type);
    buffer_room(&keys->data, bytes);
    store_keys(keys, key_count(keys), count, words);
    keys->data.size += bytes;
}

void integers_to_f64(uint64_t *words, size_t count, cleat_type type) {
    for (size_t i = 0; i < count; i++) {
        double value = is_signed_type(type) ? (double)(int64_t)words[i] : (double)words[i];
        memcpy(&words[i], &value, sizeof value);
    }
}

void widen_keys(key_array *keys, cleat_type type) {
    size_t count = key_count(keys), bytes = count * cleat_type_size(type);
    buffer_room(&keys->data, bytes - keys->data.size);
    key_array narrow = *keys;
    keys->type = type;
    keys->data.size = bytes;
    /* From the back, so that no key is overwritten before it is read. */
    for (size_t end = count; end > 0;) {
        uint64_t words[BLOCK_KEYS];
        size_t block = end < BLOCK_KEYS ? end : BLOCK_KEYS;
        end -= block;
        load_keys(&narrow, end, block, words);
        if (type == CLEAT_F64)
            integers_to_f64(words, block, narrow.type);
        store_keys(keys, end, block, words);
    }
}

void drop_repeated_keys(key_array *keys) {
    /* For integers no magnitude is above `infinity`, so none is taken for a NaN. */
    uint64_t magnitude = UINT64_MAX, infinity = UINT64_MAX, previous = 0;
    if (is_float_type(keys->type)) {
        magnitude = sign_bit(float_layout_of(keys->type)) - 1;
        infinity = infinity_bits(float_layout_of(keys->type));
    }
    size_t count = key_count(keys), kept = 0;
    for (size_t first = 0; first < count; first += BLOCK_KEYS) {
        uint64_t words[BLOCK_KEYS];
        size_t block = count - first < BLOCK_KEYS ? count - first : BLOCK_KEYS, distinct = 0;
        load_keys(keys, first, block, words);
        for (size_t i = 0; i < block; i++) {
            uint64_t identity = (words[i] & magnitude) > infinity ? UINT64_MAX : words[i];
            words[distinct] = words[i];
            distinct += identity != previous || first + i == 0;
            previous = identity;
        }
        store_keys(keys, kept, distinct, words);
        kept += distinct;
    }
    keys->data.size = kept * cleat_type_size(keys->type);
}

void swap_key_bytes(key_array *keys) {
    size_t count = key_count(keys), spare_bits = 64 - 8 * cleat_type_size(keys->type);
    for (size_t first = 0; first < count; first += BLOCK_KEYS) {
        uint64_t words[BLOCK_KEYS];
        size_t block = count - first < BLOCK_KEYS ? count - first : BLOCK_KEYS;
        load_keys(keys, first, block, words);
        for (size_t i = 0; i < block; i++)
            words[i] = __builtin_bswap64(words[i]) >> spare_bits;
        store_keys(keys, first, block, words);
    }
}
