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

void store_keys(key_array *keys, size_t first, size_t count, const uint64_t *restrict words) {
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

void convert_keys(void *keys, size_t count, cleat_type from, cleat_type to) {
    key_array before = {.type = from, .data.bytes = keys}, after = {.type = to, .data.bytes = keys};
    /* Growing keys go from the back, so that none is overwritten before it is read. */
    bool grows = cleat_type_size(to) > cleat_type_size(from);
    for (size_t done = 0; from != to && done < count; done += BLOCK_KEYS) {
        uint64_t words[BLOCK_KEYS];
        size_t block = count - done < BLOCK_KEYS ? count - done : BLOCK_KEYS;
        size_t first = grows ? count - done - block : done;
        load_keys(&before, first, block, words);
        if (to == CLEAT_F64)
            integers_to_f64(words, block, from);
        store_keys(&after, first, block, words);
    }
}

void change_key_type(key_array *keys, cleat_type type) {
    size_t count = key_count(keys), bytes = count * cleat_type_size(type);
    if (bytes > keys->data.size)
        buffer_room(&keys->data, bytes - keys->data.size);
    convert_keys(keys->data.bytes, count, keys->type, type);
    keys->type = type;
    keys->data.size = bytes;
}

key_ranking ranking_of(cleat_type type, bool reverse) {
    uint64_t direction = reverse ? UINT64_MAX : 0;
    if (!is_float_type(type))
        return (key_ranking){.flip = direction ^ (uint64_t)is_signed_type(type) << 63};
    uint64_t sign = sign_bit(float_layout_of(type));
    return (key_ranking){sign, sign - 1, infinity_bits(float_layout_of(type)), direction ^ sign};
}

void swap_key_bytes(void *keys, size_t count, cleat_type type) {
    key_array all = {.type = type, .data.bytes = keys};
    size_t spare_bits = 64 - 8 * cleat_type_size(type);
    for (size_t first = 0; first < count; first += BLOCK_KEYS) {
        uint64_t words[BLOCK_KEYS];
        size_t block = count - first < BLOCK_KEYS ? count - first : BLOCK_KEYS;
        load_keys(&all, first, block, words);
        for (size_t i = 0; i < block; i++)
            words[i] = __builtin_bswap64(words[i]) >> spare_bits;
        store_keys(&all, first, block, words);
    }
}
