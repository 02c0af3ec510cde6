#include "text/codec/dictionary.h"

#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "runtime/calls.h"
#include "text/codec/checksum.h"

enum { COUNT_BYTES = 4 };

cleat_status cleat_pack_dictionary_start(size_t capacity, cleat_pack_dictionary **dictionary) {
    size_t bytes = sizeof **dictionary + capacity * (sizeof(uint16_t) + 2) + cleat_stored_bytes(capacity);
    cleat_pack_dictionary *made = *dictionary = cleat_allocate_zeroed(1, bytes);
    if (!made)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a dictionary");
    made->parents = (uint16_t *)(made + 1);
    made->labels = (uint8_t *)(made->parents + capacity);
    made->lengths = made->labels + capacity;
    made->stored = made->lengths + capacity;
    for (; made->count < 256; made->count++) {
        made->labels[made->count] = (uint8_t)made->count;
        made->lengths[made->count] = 1;
    }
    return CLEAT_OK;
}

uint32_t cleat_pack_dictionary_add(cleat_pack_dictionary *dictionary, uint32_t parent, uint8_t label) {
    uint32_t code = dictionary->count++;
    dictionary->parents[code] = (uint16_t)parent;
    dictionary->labels[code] = label;
    dictionary->lengths[code] = dictionary->lengths[parent] + 1;
    return code;
}

static void describe(cleat_pack_dictionary *dictionary) {
    dictionary->stored_bytes = cleat_stored_bytes(dictionary->count);
    dictionary->id = cleat_crc(0, dictionary->stored, dictionary->stored_bytes);
    dictionary->code_bits = dictionary->count <= CLEAT_NARROW_TOKENS ? 12 : 16;
}

void cleat_pack_dictionary_finish(cleat_pack_dictionary *dictionary) {
    uint32_t count = dictionary->count;
    uint8_t *shape = dictionary->stored + COUNT_BYTES + (count - 256);
    cleat_store_4(dictionary->stored, count);
    memcpy(dictionary->stored + COUNT_BYTES, dictionary->labels + 256, count - 256);
    for (uint32_t code = 256; code < count; code++) {
        /* Before its 1 come a 1 for each earlier child, and a 0 for each token before its parent. */
        uint32_t bit = code - 256 + dictionary->parents[code];
        shape[bit / 8] |= (uint8_t)(1u << bit % 8);
    }
    describe(dictionary);
}

/* The labels are in place. Every range that is read pays for this loop, so it seldom branches. */
static bool link_stored_tokens(cleat_pack_dictionary *dictionary, const uint8_t *shape, size_t shape_bytes) {
    uint16_t *restrict parents = dictionary->parents;
    uint8_t *restrict lengths = dictionary->lengths;
    const uint8_t *labels = dictionary->labels;
    size_t code = 256, count = dictionary->count;
    ptrdiff_t last_rank = -1;
    bool is_sorted = true;
    for (size_t at = 0; at < shape_bytes; at += 8) {
        uint8_t word[8] = {0};
        memcpy(word, shape + at, cleat_min(shape_bytes - at, sizeof word));
        for (uint64_t ones = cleat_load_8(word); ones; ones &= ones - 1, code++) {
            size_t parent = at * 8 + (size_t)__builtin_ctzll(ones) - (code - 256);
            if (code == count || parent >= code || lengths[parent] == CLEAT_TOKEN_BYTES)
                return false;
            ptrdiff_t rank = (ptrdiff_t)(parent << 8 | labels[code]);
            is_sorted &= rank > last_rank;
            last_rank = rank;
            parents[code] = (uint16_t)parent;
            lengths[code] = lengths[parent] + 1;
        }
    }
    return is_sorted && code == count;
}

cleat_status cleat_pack_dictionary_parse(const uint8_t *stored, size_t bytes, cleat_pack_dictionary **dictionary) {
    *dictionary = NULL;
    uint32_t count = bytes < COUNT_BYTES ? 0 : cleat_load_4(stored);
    if (count < 256 || count > CLEAT_WIDE_TOKENS || bytes != cleat_stored_bytes(count))
        return cleat_fail(CLEAT_ERROR_DATA, "its count of tokens is impossible");
    cleat_pack_dictionary *made;
    cleat_status status = cleat_pack_dictionary_start(count, &made);
    if (status != CLEAT_OK)
        return status;
    size_t shape_at = COUNT_BYTES + (count - 256);
    made->count = count;
    memcpy(made->labels + 256, stored + COUNT_BYTES, count - 256);
    if (!link_stored_tokens(made, stored + shape_at, bytes - shape_at)) {
        cleat_pack_dictionary_close(made);
        return cleat_fail(CLEAT_ERROR_DATA, "its tokens are impossible");
    }
    memcpy(made->stored, stored, bytes);
    describe(made);
    *dictionary = made;
    return CLEAT_OK;
}

size_t cleat_pack_dictionary_record(const cleat_pack_dictionary *dictionary, bool is_shared, uint64_t number,
                                    uint8_t *to) {
    if (!to)
        return cleat_record_bytes_for(is_shared ? 0 : dictionary->stored_bytes);
    if (is_shared)
        return cleat_record_seal(to, CLEAT_RECORD_SHARED, number, dictionary->id, 0);
    memcpy(to + CLEAT_HEAD_BYTES, dictionary->stored, dictionary->stored_bytes);
    return cleat_record_seal(to, CLEAT_RECORD_DICTIONARY, number, (uint32_t)dictionary->stored_bytes, 0);
}

cleat_status cleat_pack_dictionary_save(const cleat_pack_dictionary *dictionary, void *to, size_t capacity,
                                        size_t *bytes) {
    size_t needed = dictionary ? CLEAT_HEADER_BYTES + cleat_pack_dictionary_record(dictionary, false, 0, NULL) : 0;
    cleat_status status = cleat_check_saving(dictionary, needed, to, capacity, bytes);
    if (status == CLEAT_OK && to) {
        cleat_header_store(to, CLEAT_PACK_DICTIONARY_MAGIC);
        cleat_pack_dictionary_record(dictionary, false, 0, (uint8_t *)to + CLEAT_HEADER_BYTES);
    }
    return status;
}

static cleat_status load_record(const uint8_t *saved, size_t bytes, cleat_pack_dictionary **dictionary) {
    if (bytes < CLEAT_HEADER_BYTES + CLEAT_HEAD_BYTES)
        return cleat_fail(CLEAT_ERROR_DATA, "it is cut short");
    const uint8_t *record = saved + CLEAT_HEADER_BYTES;
    cleat_head head = cleat_head_load(record);
    if (head.kind != CLEAT_RECORD_DICTIONARY || head.number != 0 || head.size > cleat_stored_bytes(CLEAT_WIDE_TOKENS))
        return cleat_fail(CLEAT_ERROR_DATA, "its head is impossible");
    if (bytes < CLEAT_HEADER_BYTES + cleat_record_bytes(head))
        return cleat_fail(CLEAT_ERROR_DATA, "it is cut short");
    if (!cleat_record_is_sound(record, 0))
        return cleat_fail(CLEAT_ERROR_DATA, "its checksum is wrong");
    return cleat_pack_dictionary_parse(record + CLEAT_HEAD_BYTES, head.size, dictionary);
}

cleat_status cleat_pack_dictionary_load_first(const uint8_t *saved, size_t bytes, const char *magic, const char *name,
                                              cleat_pack_dictionary **dictionary, size_t *used) {
    if (!saved && bytes)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "saved is NULL, with %zu bytes", bytes);
    cleat_status status = cleat_header_check(saved, bytes, magic, name);
    if (status != CLEAT_OK)
        return status;
    status = load_record(saved, bytes, dictionary);
    if (status == CLEAT_OK)
        *used = CLEAT_HEADER_BYTES + cleat_pack_dictionary_record(*dictionary, false, 0, NULL);
    if (status == CLEAT_ERROR_DATA)
        return cleat_fail(status, "the saved dictionary is damaged: %s", cleat_last_error());
    return status;
}

cleat_status cleat_pack_dictionary_load(const void *saved, size_t bytes, cleat_pack_dictionary **dictionary) {
    if (!dictionary)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the place for the dictionary is NULL");
    *dictionary = NULL;
    size_t used;
    cleat_status status = cleat_pack_dictionary_load_first(saved, bytes, CLEAT_PACK_DICTIONARY_MAGIC,
                                                           "a saved dictionary", dictionary, &used);
    if (status != CLEAT_OK || used == bytes)
        return status;
    cleat_pack_dictionary_close(*dictionary);
    *dictionary = NULL;
    return cleat_fail(CLEAT_ERROR_DATA, "the saved dictionary is damaged: %zu bytes follow its end", bytes - used);
}

void cleat_pack_dictionary_close(cleat_pack_dictionary *dictionary) {
    if (!dictionary)
        return;
    free(dictionary->parser);
    free(dictionary->speller);
    free(dictionary);
}

uint32_t cleat_pack_dictionary_id(const cleat_pack_dictionary *dictionary) {
    return dictionary ? dictionary->id : 0;
}

size_t cleat_pack_dictionary_count(const cleat_pack_dictionary *dictionary) {
    return dictionary ? dictionary->count : 0;
}
